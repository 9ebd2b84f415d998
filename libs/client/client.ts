import { createParser } from 'eventsource-parser';
import type {
  Attempt,
  Job,
  JobRequest,
  JobStatus,
  LogLine,
  Output,
  Page,
  Problem,
  Rank,
  RestartRequest,
  ServerEvent,
  StartedJob,
  Wave,
  WaveDetail,
} from '#libs/contracts';
import { ApiError, ConnectionError } from './errors.ts';
import { type Answer, exchange, textOf } from './exchange.ts';

const PAGE_LIMIT = 5000;
const HEALTH_PATIENCE_MS = 5000;
const SESSION_HEADER = 'wavemark-session';

/** While a session is open, an embedded control plane stays. Jobs started in it are suspended when it ends. */
export interface Session {
  readonly id: string;
  /** Resolves when the connection is gone, for whatever reason. */
  readonly closed: Promise<unknown>;
  /** Resolves to whether the control plane is ending too. */
  end(): Promise<boolean>;
}

interface Call {
  readonly body?: unknown;
  readonly session?: Session;
  readonly signal?: AbortSignal;
}

function jobPath(job: string): string {
  return `/jobs/${encodeURIComponent(job)}`;
}

/** The REST API. A job is given by its id or by a unique name. Lists arrive a page at a time. */
export class Client {
  constructor(
    readonly url: string,
    private readonly token: string,
  ) {}

  /** Which control plane answers at a URL, if any. No token is sent, for it may be a stranger. */
  static async instanceAt(url: string): Promise<string | undefined> {
    try {
      const answer = await exchange(url, '/healthz', { signal: AbortSignal.timeout(HEALTH_PATIENCE_MS) });
      return (JSON.parse(await textOf(answer)) as { instance?: string }).instance;
    } catch {
      return undefined;
    }
  }

  async openSession(): Promise<Session> {
    const answer = await this.send('POST', '/sessions');
    const id = answer.header(SESSION_HEADER)!;
    return {
      id,
      closed: textOf(answer).catch((): void => {}),
      end: async (): Promise<boolean> => (await this.json<{ stopping: boolean }>('DELETE', `/sessions/${id}`)).stopping,
    };
  }

  submit(request: JobRequest, session?: Session): Promise<StartedJob> {
    return this.json('POST', '/jobs', { body: request, session });
  }

  resume(job: string, session?: Session): Promise<Job> {
    return this.json('POST', `${jobPath(job)}/resume`, { session });
  }

  restart(job: string, request: RestartRequest, session?: Session): Promise<StartedJob> {
    return this.json('POST', `${jobPath(job)}/restart`, { body: request, session });
  }

  /** `now` skips the last wave. */
  suspend(job: string, now: boolean): Promise<Job> {
    return this.json('POST', `${jobPath(job)}/suspend`, { body: { now } });
  }

  cancel(job: string): Promise<Job> {
    return this.json('POST', `${jobPath(job)}/cancel`);
  }

  async delete(job: string): Promise<void> {
    await this.text('DELETE', jobPath(job));
  }

  async notePrinted(job: string, printedOutput: number): Promise<void> {
    await this.text('PATCH', jobPath(job), { body: { printedOutput } });
  }

  takeWave(job: string): Promise<WaveDetail> {
    return this.json('POST', `${jobPath(job)}/waves`);
  }

  pinWave(job: string, wave: number, pinned: boolean): Promise<WaveDetail> {
    return this.json('PATCH', `${jobPath(job)}/waves/${wave}`, { body: { pinned } });
  }

  job(job: string): Promise<Job> {
    return this.json('GET', jobPath(job));
  }

  async newestJob(status: JobStatus): Promise<Job | undefined> {
    return (await this.json<Page<Job>>('GET', `/jobs?status=${status}&limit=1`)).items[0];
  }

  wave(job: string, wave: number): Promise<WaveDetail> {
    return this.json('GET', `${jobPath(job)}/waves/${wave}`);
  }

  /** JSON text, exactly as the program gave it. */
  result(job: string): Promise<string> {
    return this.text('GET', `${jobPath(job)}/result`);
  }

  jobs(): AsyncGenerator<Job[]> {
    return this.pages('/jobs?');
  }

  ranks(job: string): AsyncGenerator<Rank[]> {
    return this.pages(`${jobPath(job)}/ranks?`);
  }

  waves(job: string): AsyncGenerator<Wave[]> {
    return this.pages(`${jobPath(job)}/waves?`);
  }

  attempts(job: string, after: number): AsyncGenerator<Attempt[]> {
    return this.pages(`${jobPath(job)}/attempts?`, after);
  }

  /** Values are JSON text, exactly as the program gave them. */
  output(job: string, after: number): AsyncGenerator<Output<string>[]> {
    return this.pages(`${jobPath(job)}/output?values=text&`, after);
  }

  logs(job: string, after: number): AsyncGenerator<LogLine[]> {
    return this.pages(`${jobPath(job)}/logs?`, after);
  }

  /** Resolves once subscribed. Events then arrive until `signal` aborts or the connection is lost. */
  async subscribe(job: string, listener: (event: ServerEvent) => void, signal: AbortSignal): Promise<void> {
    const answer = await this.send('GET', `/events?job=${encodeURIComponent(job)}`, { signal });
    const parser = createParser({ onEvent: ({ data }): void => listener(JSON.parse(data) as ServerEvent) });
    answer.read((text): void => parser.feed(text)).catch((): void => {});
  }

  /** Yields no empty page. */
  private async *pages<Item>(pathAndQuery: string, after?: number): AsyncGenerator<Item[]> {
    for (let cursor: string | number | null | undefined = after; cursor !== null;) {
      const query: string = `limit=${PAGE_LIMIT}${cursor === undefined ? '' : `&cursor=${cursor}`}`;
      const { items, next } = await this.json<Page<Item>>('GET', pathAndQuery + query);
      if (items.length > 0) yield items;
      cursor = next;
    }
  }

  private async json<Result>(method: string, path: string, call?: Call): Promise<Result> {
    return JSON.parse(await this.text(method, path, call)) as Result;
  }

  private async text(method: string, path: string, call?: Call): Promise<string> {
    return textOf(await this.send(method, path, call));
  }

  private async send(method: string, path: string, { body, session, signal }: Call = {}): Promise<Answer> {
    const headers = {
      authorization: `Bearer ${this.token}`,
      'content-type': 'application/json',
      ...(session && { [SESSION_HEADER]: session.id }),
    };
    const answer = await exchange(this.url, `/api/v1${path}`, { method, headers, signal, body: JSON.stringify(body) });
    if (answer.status < 300) return answer;
    if (answer.header('content-type')?.startsWith('application/problem+json')) {
      throw new ApiError(JSON.parse(await textOf(answer)) as Problem);
    }
    throw new ConnectionError(`${this.url} answered with status ${answer.status}, and not as a control plane does.`);
  }
}
