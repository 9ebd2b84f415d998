import { History, ShieldAlert, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Job } from '#libs/client';
import { safetyOf } from '../job/safety.ts';
import { ago, duration, plural } from '../ui/format.ts';
import { Answer } from './answer.tsx';
import { HoldUpAnswer } from './hold-up-answer.tsx';
import styles from './overview.module.css';

/** The three things that an operator wants to know first. */
export function Answers({ job }: { job: Job }): ReactNode {
  const { tone, verdict } = safetyOf(job);
  const { atRisk, head } = job;
  return (
    <div className={styles.answers}>
      <Answer
        question="Is it safe?"
        icon={tone === 'bad' || tone === 'warn' ? ShieldAlert : ShieldCheck}
        tone={tone}
        answer={verdict}
      >
        {job.safety.reason} {atRisk && head && `Saved ${ago(head.ageMs)}.`}
      </Answer>
      <Answer
        question="A crash now would cost"
        icon={History}
        tone={atRisk && tone === 'bad' ? 'bad' : 'idle'}
        answer={atRisk ? `${duration(atRisk.ms)} of work` : 'Nothing'}
      >
        {atRisk
          ? `${plural(atRisk.steps, 'step')} since ${head ? `wave ${head.wave}` : 'the beginning'} would be redone.`
          : 'The job is not running.'}
      </Answer>
      <HoldUpAnswer job={job} />
    </div>
  );
}
