import type { ReactNode } from 'react';
import { useAction } from '../api/action.ts';
import { useIsOperator, useJobQuery } from '../api/queries.ts';
import { ConfirmDialog } from '../ui/confirm-dialog.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Notice } from '../ui/notice.tsx';
import { RestartEffect } from './restart-effect.tsx';

interface Props {
  job: string;
  wave: number;
  onClose: () => void;
}

export function RestartDialog({ job, wave, onClose }: Props): ReactNode {
  const isOperator = useIsOperator();
  const plan = useJobQuery(job, 'job', ['restart plan', wave], (client) => client.restartPlan(job, wave));
  const restart = useAction(
    async (client) => `Restarted from wave ${wave}, on branch ${(await client.restart(job, { wave })).branch}.`,
    { showsRefusal: true },
  );
  return (
    <ConfirmDialog
      title={`Restart from wave ${wave}?`}
      verb={isOperator && plan.data?.refusal === null ? `Restart from wave ${wave}` : undefined}
      action={restart}
      onClose={onClose}
    >
      <Loaded query={plan}>
        {({ refusal, effect }) =>
          refusal === null ? <RestartEffect effect={effect!} /> : <Notice tone="warn" title={refusal} />
        }
      </Loaded>
    </ConfirmDialog>
  );
}
