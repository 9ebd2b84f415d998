import { type Client, all } from '#libs/client';
import type { Attempt, Job } from '#libs/contracts';
import { stderr } from '../terminal/streams.ts';
import { duration, oneLine } from '../terminal/text.ts';
import { hasStopped } from './watch.ts';

/** A program's own error usually comes straight back and fails the job, which then prints it. */
const PROGRAM_ERROR = /^rank \d+, step \d+: /;
const PROGRAM_ERROR_HOLD_MS = 2000;

function describe({ reason }: Attempt, { fromWave, recoveryMs }: Attempt): string {
  const origin = fromWave === null ? 'the start' : `wave ${fromWave}`;
  const outcome =
    recoveryMs === null ? `Went back to ${origin}` : `Recovered from ${origin} in ${duration(recoveryMs)}`;
  return `${stderr.colors.yellow('↻')} ${outcome}: ${oneLine(reason ?? 'a failure')}`;
}

/** Tells of each recovery once, with its reason and its duration. */
export class Recoveries {
  /** `told` is the newest attempt that needs no notice. */
  constructor(
    private readonly client: Client,
    private told: number,
  ) {}

  async news(job: Job): Promise<string[]> {
    if (job.attempt <= this.told) return [];
    const attempts = await all((paging) => this.client.attempts(job.id, paging), this.told - 1);
    const lines: string[] = [];
    for (const [index, attempt] of attempts.entries()) {
      const previous = attempts[index - 1];
      if (attempt.attempt <= this.told) continue;
      if (attempt.status === 'starting') break;
      if (previous && attempt.cause === 'recovery') {
        const threw = PROGRAM_ERROR.test(previous.reason ?? '');
        if (threw && !hasStopped(job.status) && Date.now() - attempt.startedAtMs < PROGRAM_ERROR_HOLD_MS) break;
        if (!threw || job.status !== 'failed') lines.push(describe(previous, attempt));
      } else if (previous && attempt.cause === 'restart') {
        lines.push(`${stderr.colors.yellow('↻')} Restarted from wave ${attempt.fromWave}`);
      }
      this.told = attempt.attempt;
    }
    return lines;
  }
}
