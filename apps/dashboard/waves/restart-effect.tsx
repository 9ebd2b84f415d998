import type { ReactNode } from 'react';
import type { RestartPlan } from '#libs/client';
import { Facts } from '../ui/facts.tsx';
import { count, duration, plural } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';

type Effect = NonNullable<RestartPlan['effect']>;

function describeRedo({ inLine, redoSteps, redoMs }: Effect): string {
  const work = `${plural(redoSteps, 'step')}, which took ${duration(redoMs)}.`;
  return inLine ? work : `${work} The wave is on a branch that the job has left.`;
}

function describeOutput({ keptOutput, droppedOutput }: Effect): string {
  const kept = `It keeps ${plural(keptOutput, 'value')}`;
  if (droppedOutput === 0) return `${kept}, and loses none.`;
  return `${kept} and drops ${plural(droppedOutput, 'later value')}. The new branch emits its own.`;
}

function describeWaves({ laterWaves }: Effect): string {
  if (laterWaves === 0) return 'None is left behind.';
  return `${plural(laterWaves, 'wave')} left behind. The newest of them and pinned ones can still be restored.`;
}

export function RestartEffect({ effect }: { effect: Effect }): ReactNode {
  return (
    <>
      <p>
        The job goes on from step {count(effect.step)}, as branch {effect.branch}.
      </p>
      <Facts
        facts={[
          ['Redone', describeRedo(effect)],
          ['Output', describeOutput(effect)],
          ['Later waves', describeWaves(effect)],
        ]}
      />
      {effect.stopsRun && <Notice tone="warn" title="The running attempt is stopped, with no last wave." />}
      {effect.dropsResult && <Notice tone="warn" title="The job's result is removed until it finishes again." />}
    </>
  );
}
