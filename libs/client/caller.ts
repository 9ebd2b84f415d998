import type { Problem } from '#libs/contracts';
import { ApiError, ConnectionError } from './errors.ts';
import { type Answer, type Exchange, type Request, textOf } from './exchange.ts';

const TOO_MANY_REQUESTS = 429;
const TRIES_WHEN_LIMITED = 5;

export interface Call {
  /** Members that are undefined or null are left out. */
  readonly query?: object;
  readonly body?: unknown;
  readonly headers?: Record<string, string | undefined>;
  readonly signal?: AbortSignal;
}

function present(members: object): Record<string, string> {
  const given = Object.entries(members).filter(([, value]): boolean => value !== undefined && value !== null);
  return Object.fromEntries(given.map(([name, value]) => [name, String(value)]));
}

/** Ends early when `signal` aborts. */
export function pause(durationMs: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve): void => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, signal?.aborted ? 0 : durationMs);
    signal?.addEventListener('abort', end);
  });
}

/** Calls under `/api/v1`, with every failure turned into an `ApiError` or a `ConnectionError`. */
export class Caller {
  constructor(
    private readonly url: string,
    private readonly token: string | undefined,
    private readonly exchange: Exchange,
  ) {}

  async json<Result>(method: string, path: string, call?: Call): Promise<Result> {
    return JSON.parse(await this.text(method, path, call)) as Result;
  }

  async text(method: string, path: string, call?: Call): Promise<string> {
    return textOf(await this.send(method, path, call));
  }

  async send(method: string, path: string, { query = {}, body, headers, signal }: Call = {}): Promise<Answer> {
    const search = new URLSearchParams(present(query)).toString();
    const authorization = this.token && `Bearer ${this.token}`;
    const request = {
      method,
      headers: present({ authorization, 'content-type': 'application/json', ...headers }),
      body: JSON.stringify(body),
      signal,
    };
    for (let tries = 1; ; tries++) {
      const answer = await this.reach(`/api/v1${path}${search && `?${search}`}`, request);
      if (answer.status < 300) return answer;
      const text = await textOf(answer);
      if (!answer.header('content-type')?.startsWith('application/problem+json')) {
        throw new ConnectionError(
          `${this.url} answered with status ${answer.status}, and not as a control plane does.`,
        );
      }
      if (answer.status !== TOO_MANY_REQUESTS || tries === TRIES_WHEN_LIMITED) {
        throw new ApiError(JSON.parse(text) as Problem);
      }
      await pause(1000 * Number(answer.header('retry-after')), signal);
    }
  }

  private async reach(path: string, request: Request): Promise<Answer> {
    const explain = (error: Error & { code?: string }): never => {
      const message = `The control plane at ${this.url} does not answer (${error.message || error.code}).`;
      throw new ConnectionError(message, { cause: error });
    };
    const answer = await this.exchange(this.url + path, request).catch(explain);
    return { ...answer, read: (onText): Promise<void> => answer.read(onText).catch(explain) };
  }
}
