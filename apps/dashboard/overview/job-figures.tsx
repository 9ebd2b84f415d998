import type { ReactNode } from 'react';
import type { Job } from '#libs/client';
import { progressOf, shareOfRun } from '../job/job-words.ts';
import { Figures } from '../ui/figures.tsx';
import { count, duration, measure, orAbsent, percent, span } from '../ui/format.ts';
import { Meter } from '../ui/meter.tsx';
import { STATUS_TONES } from '../ui/tone.ts';

export function JobFigures({ job }: { job: Job }): ReactNode {
  const { stepsPerSecond, recoveries, timeLost } = job;
  const progress = progressOf(job);
  const meter = progress === null ? 'Not reported' : <Meter fraction={progress} tone={STATUS_TONES[job.status]} />;
  return (
    <Figures
      figures={[
        ['Progress', orAbsent(progress, percent), meter],
        ['Time left', orAbsent(job.remainingMs, span), `${span(job.workedMs)} of work done`],
        ['Step', orAbsent(job.step, count), stepsPerSecond !== null && `${measure(stepsPerSecond)} a second`],
        ['Lost to waves', duration(timeLost.wavesMs), shareOfRun(timeLost.wavesMs, job)],
        ['Lost to failures', duration(timeLost.failuresMs), shareOfRun(timeLost.failuresMs, job)],
        ['Recoveries', count(recoveries), `On branch ${job.branch}`],
      ]}
    />
  );
}
