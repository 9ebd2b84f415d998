import type { IncomingMessage } from 'node:http';
import { ConnectionError } from './errors.ts';

interface Request {
  readonly method?: string;
  readonly headers?: Record<string, string>;
  readonly body?: string;
  readonly signal?: AbortSignal;
}

export interface Answer {
  readonly status: number;
  header(name: string): string | undefined;
  /** Hands over the body as it arrives. */
  read(onText: (text: string) => void): Promise<void>;
}

/** One HTTP call. It is made with Node's own client, because loading `fetch` takes longer than most commands. */
export async function exchange(server: string, path: string, { body, ...options }: Request): Promise<Answer> {
  const explain = ({ message, code }: NodeJS.ErrnoException): never => {
    throw new ConnectionError(`The control plane at ${server} does not answer (${message || code}).`);
  };
  const { request } = server.startsWith('https:') ? await import('node:https') : await import('node:http');
  const response = await new Promise<IncomingMessage>((resolve, reject): void => {
    request(server + path, options, resolve)
      .on('error', reject)
      .end(body);
  }).catch(explain);
  const read = async (onText: (text: string) => void): Promise<void> => {
    for await (const text of response.setEncoding('utf8')) onText(text as string);
  };
  return {
    status: response.statusCode!,
    header: (name): string | undefined => response.headers[name]?.toString(),
    read: (onText): Promise<void> => read(onText).catch(explain),
  };
}

export async function textOf(answer: Answer): Promise<string> {
  let whole = '';
  await answer.read((text): string => (whole += text));
  return whole;
}
