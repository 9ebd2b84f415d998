import type { Job, JobStatus, Rank, Role, Wave } from '#libs/contracts';
import { until } from './until.ts';

export interface Answer {
  status: number;
  headers: Headers;
  text: string;
  body: any;
}

/** Plain HTTP calls, so that tests do not lean on the client that the CLI uses. Paths are under `/api/v1`. */
export class Api {
  constructor(
    readonly url: string,
    readonly token: string,
  ) {}

  /** Resolves with the headers, so it suits streams. */
  open(method: string, path: string, body?: unknown, headers: Record<string, string> = {}): Promise<Response> {
    return fetch(`${this.url}/api/v1${path}`, {
      method,
      headers: { authorization: `Bearer ${this.token}`, 'content-type': 'application/json', ...headers },
      body: JSON.stringify(body),
    });
  }

  async call(method: string, path: string, body?: unknown, headers?: Record<string, string>): Promise<Answer> {
    const response = await this.open(method, path, body, headers);
    const text = await response.text();
    return { status: response.status, headers: response.headers, text, body: text && JSON.parse(text) };
  }

  /** The body of a call that must succeed. */
  async ok<Body = any>(method: string, path: string, body?: unknown): Promise<Body> {
    const answer = await this.call(method, path, body);
    if (answer.status >= 300) throw new Error(`${method} ${path} answered ${answer.status}: ${answer.text}`);
    return answer.body;
  }

  /** Every item of a list, read page by page. */
  async all<Item = any>(path: string, limit = 1000): Promise<Item[]> {
    const items: Item[] = [];
    for (let cursor = ''; ;) {
      const page = await this.ok('GET', `${path}${path.includes('?') ? '&' : '?'}limit=${limit}${cursor}`);
      items.push(...page.items);
      if (page.next === null) return items;
      cursor = `&cursor=${page.next}`;
    }
  }

  /** A link to a page of the dashboard that signs a browser in, once. */
  async link(role: Role, path = '/'): Promise<string> {
    return `${this.url}${path}#ticket=${(await this.ok('POST', '/tickets', { role })).ticket}`;
  }

  /** The text at a path outside the prefix. */
  async outside(path: string): Promise<string> {
    return (await fetch(this.url + path, { headers: { authorization: `Bearer ${this.token}` } })).text();
  }

  async openApi(): Promise<any> {
    return JSON.parse(await this.outside('/openapi.json'));
  }

  /** The same API with the viewer's token. */
  async asViewer(): Promise<Api> {
    return new Api(this.url, (await this.ok('GET', '/viewer-token')).token);
  }

  async submit(request: Record<string, unknown>): Promise<string> {
    return (await this.ok<Job>('POST', '/jobs', request)).id;
  }

  job(job: string): Promise<Job> {
    return this.ok('GET', `/jobs/${job}`);
  }

  ranks(job: string): Promise<Rank[]> {
    return this.all(`/jobs/${job}/ranks`);
  }

  waves(job: string): Promise<Wave[]> {
    return this.all(`/jobs/${job}/waves`);
  }

  /** The values of the current branch's output. */
  async output(job: string): Promise<any[]> {
    return (await this.all(`/jobs/${job}/output`)).map(({ value }) => value);
  }

  /** Waits for a status or a condition, and fails at once if the job fails instead. */
  untilJob(id: string, wanted: JobStatus | ((job: Job) => unknown)): Promise<Job> {
    return until(`job ${id} to reach ${String(wanted)}`, async () => {
      const job = await this.job(id);
      if (typeof wanted === 'string' ? job.status === wanted : wanted(job)) return job;
      if (job.status === 'failed') throw new Error(`Job ${id} failed: ${job.error}`);
      return undefined;
    });
  }

  /** Takes a wave and waits for its commit. */
  async takeWave(job: string): Promise<number> {
    const { wave } = await this.ok<Wave>('POST', `/jobs/${job}/waves`);
    await this.untilJob(job, ({ lastWave }) => (lastWave ?? 0) >= wave);
    return wave;
  }
}
