import { type Client, pages } from '#libs/client';
import type { Job, JobStatus, LogFilter, LogLine, ServerEvent } from '#libs/contracts';

/** As often as ranks report. */
const POLL_MS = 250;

export type StoppedStatus = Exclude<JobStatus, 'starting' | 'running' | 'recovering'>;

export function hasStopped(status: JobStatus): status is StoppedStatus {
  return status !== 'starting' && status !== 'running' && status !== 'recovering';
}

/** Yields a job a few times a second and at once when `wakeOn` events come, the last time once it has stopped. */
export async function* watch(client: Client, id: string, wakeOn: 'job' | 'wave' = 'job'): AsyncGenerator<Job> {
  const subscription = new AbortController();
  let wake = (): void => {};
  const onEvent = ({ type }: ServerEvent): unknown => (type === wakeOn || type === 'job') && wake();
  // Events only cut the wait short. Whatever breaks their stream also fails the next read.
  client.follow({ job: id, onEvent, onConnection: () => wake(), signal: subscription.signal }).catch((): void => {});
  try {
    for (;;) {
      const woken = new Promise<void>((resolve) => (wake = resolve));
      const job = await client.job(id);
      yield job;
      if (hasStopped(job.status)) return;
      const timer = setTimeout(wake, POLL_MS);
      await woken;
      clearTimeout(timer);
    }
  } finally {
    subscription.abort();
  }
}

/** Reads each of a job's log lines once. */
export class LogTail {
  constructor(
    private readonly client: Client,
    private lastRead: number,
    private readonly filter: LogFilter = {},
  ) {}

  /** It ends even if the ranks print faster than it reads. */
  async *catchUp({ id, lastLogLine }: Job): AsyncGenerator<LogLine[]> {
    if (this.lastRead >= lastLogLine) return;
    for await (const lines of pages((paging) => this.client.logs(id, { ...this.filter, ...paging }), this.lastRead)) {
      this.lastRead = lines.at(-1)!.id;
      yield lines;
      if (this.lastRead >= lastLogLine) return;
    }
    this.lastRead = lastLogLine;
  }
}
