import type {
  Attempt,
  ClusterNode,
  Grant,
  Health,
  Identity,
  Job,
  JobRequest,
  JobsQuery,
  LogFilter,
  LogLine,
  LogsQuery,
  Message,
  MessagesQuery,
  OrderedQuery,
  Output,
  OutputFilter,
  Page,
  Rank,
  RestartPlan,
  RestartRequest,
  Role,
  Sample,
  SessionEnd,
  StartedJob,
  Ticket,
  Timeline,
  TimelineQuery,
  Traffic,
  TrafficQuery,
  Wave,
  WaveDetail,
  WavesQuery,
} from '#libs/contracts';
import { type Call, Caller } from './caller.ts';
import { type FollowOptions, followEvents } from './events.ts';
import { type Exchange, fetchExchange, textOf } from './exchange.ts';
import type { Paging } from './pages.ts';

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

export interface ActionOptions {
  /** Calls with the same key take effect once, so one whose answer was lost can be repeated. */
  readonly idempotencyKey?: string;
  /** Suspends the job that the call starts when this session ends. */
  readonly session?: Session;
}

/** The filters and paging of a list. */
export type ListOptions<Query> = Partial<Omit<Query, keyof Paging>> & Paging;

function jobPath(job: string): string {
  return `/jobs/${encodeURIComponent(job)}`;
}

/**
 * The REST API, for Node and for browsers. A job is given by its id or by a unique name. A refusal throws `ApiError`,
 * and a server that does not answer `ConnectionError`.
 *
 * @example
 * const client = new Client('http://127.0.0.1:7420', token);
 * const { id } = await client.submit({ program: 'examples/pi.ts', ranks: 4 });
 * const { items } = await client.waves(id, { order: 'desc', limit: 10 });
 */
export class Client {
  private readonly caller: Caller;

  /** @param exchange Makes the HTTP calls in place of `fetch`. */
  constructor(
    readonly url: string,
    token: string,
    exchange: Exchange = fetchExchange,
  ) {
    this.caller = new Caller(url, token, exchange);
  }

  /** Which control plane answers at a URL, if any. No token is sent, for it may be a stranger. */
  static async instanceAt(url: string, exchange: Exchange = fetchExchange): Promise<string | undefined> {
    try {
      const answer = await exchange(`${url}/healthz`, { signal: AbortSignal.timeout(HEALTH_PATIENCE_MS) });
      return (JSON.parse(await textOf(answer)) as Health).instance;
    } catch {
      return undefined;
    }
  }

  /** Trades the ticket in a dashboard link for a token. */
  static signIn(url: string, ticket: string): Promise<Grant> {
    return new Caller(url, undefined, fetchExchange).json('POST', '/sign-in', { body: { ticket } });
  }

  /** The role of this client's token. */
  me(): Promise<Identity> {
    return this.get('/me');
  }

  /** A link to a page of the dashboard that signs one browser in, once, within an hour. */
  async link(role: Role, path: string = '/'): Promise<string> {
    const { ticket } = await this.post<Ticket>('/tickets', { role });
    return `${this.url}${path}#ticket=${ticket}`;
  }

  /** The token that only reads, for Prometheus and onlookers. */
  viewerToken(): Promise<Grant> {
    return this.get('/viewer-token');
  }

  /** Holds a connection open until the session is ended. */
  async openSession(): Promise<Session> {
    const answer = await this.caller.send('POST', '/sessions');
    const id = answer.header(SESSION_HEADER)!;
    return {
      id,
      closed: answer.read((): void => {}).catch((): void => {}),
      end: async (): Promise<boolean> => (await this.caller.json<SessionEnd>('DELETE', `/sessions/${id}`)).stopping,
    };
  }

  /** Starts a job. `program` is a path on the server. */
  submit(request: JobRequest, options?: ActionOptions): Promise<StartedJob> {
    return this.post('/jobs', request, options);
  }

  /** Goes on with a suspended or failed job. */
  resume(job: string, options?: ActionOptions): Promise<Job> {
    return this.post(`${jobPath(job)}/resume`, undefined, options);
  }

  /** Goes back to a committed wave, on a new branch. */
  restart(job: string, request: RestartRequest, options?: ActionOptions): Promise<StartedJob> {
    return this.post(`${jobPath(job)}/restart`, request, options);
  }

  /** Begins to suspend a job. `now` skips the last wave. */
  suspend(job: string, now: boolean = false, options?: ActionOptions): Promise<Job> {
    return this.post(`${jobPath(job)}/suspend`, { now }, options);
  }

  /** Stops a job for good. Its waves stay. */
  cancel(job: string, options?: ActionOptions): Promise<Job> {
    return this.post(`${jobPath(job)}/cancel`, undefined, options);
  }

  /** Removes a stopped job and all that it stored. */
  async delete(job: string): Promise<void> {
    await this.caller.text('DELETE', jobPath(job));
  }

  /** Notes the id of the last output that was shown, so that `wavemark resume` does not print it again. */
  async notePrinted(job: string, printedOutput: number): Promise<void> {
    await this.caller.text('PATCH', jobPath(job), { body: { printedOutput } });
  }

  /** Gives the wave that serves the request, without waiting for its commit. */
  takeWave(job: string, options?: ActionOptions): Promise<WaveDetail> {
    return this.post(`${jobPath(job)}/waves`, undefined, options);
  }

  /** A pinned wave never expires. */
  pinWave(job: string, wave: number, pinned: boolean): Promise<WaveDetail> {
    return this.caller.json('PATCH', `${jobPath(job)}/waves/${wave}`, { body: { pinned } });
  }

  /** Newest first. */
  jobs(options?: ListOptions<JobsQuery>): Promise<Page<Job>> {
    return this.get('/jobs', options);
  }

  /** A job with its progress, its work at risk and the time that it has lost. */
  job(job: string): Promise<Job> {
    return this.get(jobPath(job));
  }

  /** JSON text, exactly as the program gave it. */
  result(job: string): Promise<string> {
    return this.caller.text('GET', `${jobPath(job)}/result`);
  }

  /** The ranks as they are, or as they were when the job stopped. */
  ranks(job: string, options?: Paging): Promise<Page<Rank>> {
    return this.get(`${jobPath(job)}/ranks`, options);
  }

  /** Step, progress and gauges through the job's whole life, oldest first: at most 800 samples. */
  async samples(job: string): Promise<Sample[]> {
    return (await this.get<Page<Sample>>(`${jobPath(job)}/samples`)).items;
  }

  /** Who has sent how much to whom. */
  traffic(job: string, options?: Partial<TrafficQuery>): Promise<Traffic> {
    return this.get(`${jobPath(job)}/traffic`, options);
  }

  /** Each run from the start or from a wave, with why it ended. */
  attempts(job: string, options?: ListOptions<OrderedQuery>): Promise<Page<Attempt>> {
    return this.get(`${jobPath(job)}/attempts`, options);
  }

  /** The waves of every branch. A wave's number is a cursor. */
  waves(job: string, options?: ListOptions<WavesQuery>): Promise<Page<Wave>> {
    return this.get(`${jobPath(job)}/waves`, options);
  }

  /** Any range of waves, summed up in a bounded number of spans. */
  timeline(job: string, options?: Partial<TimelineQuery>): Promise<Timeline> {
    return this.get(`${jobPath(job)}/timeline`, options);
  }

  /** A wave with each rank's warn state. */
  wave(job: string, wave: number): Promise<WaveDetail> {
    return this.get(`${jobPath(job)}/waves/${wave}`);
  }

  /** The messages that were in flight across a committed wave. */
  messages(job: string, wave: number, options?: ListOptions<MessagesQuery>): Promise<Page<Message>> {
    return this.get(`${jobPath(job)}/waves/${wave}/messages`, options);
  }

  /** What a restart from a wave would do, or why it would be refused. It changes nothing. */
  restartPlan(job: string, wave: number): Promise<RestartPlan> {
    return this.get(`${jobPath(job)}/waves/${wave}/restart-plan`);
  }

  /** The current branch's output. Values are JSON text, exactly as the program gave them. */
  output(job: string, options?: ListOptions<OrderedQuery & OutputFilter>): Promise<Page<Output<string>>> {
    return this.search(`${jobPath(job)}/output`, { ...options, values: 'text' });
  }

  /** What the ranks printed. `{ order: 'desc', limit: 50 }` gives the last 50 lines, newest first. */
  logs(job: string, options?: ListOptions<LogsQuery>): Promise<Page<LogLine>> {
    return this.search(`${jobPath(job)}/logs`, { ...options });
  }

  /** The output as JSON Lines. */
  downloadOutput(job: string, filter?: OutputFilter): Promise<Blob> {
    return this.download(`${jobPath(job)}/output.jsonl`, filter);
  }

  /** The logs as plain text. */
  downloadLogs(job: string, filter?: LogFilter): Promise<Blob> {
    return this.download(`${jobPath(job)}/logs.txt`, filter);
  }

  /** The agents that can run ranks. */
  nodes(): Promise<Page<ClusterNode>> {
    return this.get('/nodes');
  }

  /**
   * Delivers events until `signal` aborts, reconnecting and catching up by itself. It rejects only if the server
   * refuses the token or the job.
   */
  follow(options: FollowOptions): Promise<void> {
    return followEvents(this.caller, options);
  }

  private get<Result>(path: string, query?: object): Promise<Result> {
    return this.caller.json('GET', path, { query });
  }

  private post<Result>(path: string, body: unknown, { idempotencyKey, session }: ActionOptions = {}): Promise<Result> {
    const headers = { 'idempotency-key': idempotencyKey, [SESSION_HEADER]: session?.id };
    return this.caller.json('POST', path, { body, headers });
  }

  /** The server ends a long search early. This goes on until something is found or the list ends. */
  private async search<Item>(path: string, query: Paging & { values?: string }): Promise<Page<Item>> {
    let page = await this.get<Page<Item>>(path, query);
    while (page.items.length === 0 && page.next !== null) page = await this.get(path, { ...query, cursor: page.next });
    return page;
  }

  private async download(path: string, query: Call['query']): Promise<Blob> {
    const answer = await this.caller.send('GET', path, { query });
    const parts: Blob[] = [];
    await answer.read((text): number => parts.push(new Blob([text])));
    return new Blob(parts, { type: answer.header('content-type') });
  }
}
