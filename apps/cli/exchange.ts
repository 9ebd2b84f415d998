import type { IncomingMessage } from 'node:http';
import type { Exchange } from '#libs/client';

/** Calls with Node's own client, because loading `fetch` takes longer than most commands. */
export const exchange: Exchange = async (url, { body, ...options }) => {
  const { request } = url.startsWith('https:') ? await import('node:https') : await import('node:http');
  const response = await new Promise<IncomingMessage>((resolve, reject): void => {
    request(url, options, resolve).on('error', reject).end(body);
  });
  return {
    status: response.statusCode!,
    header: (name): string | undefined => response.headers[name]?.toString(),
    async read(onText): Promise<void> {
      for await (const text of response.setEncoding('utf8')) onText(text as string);
    },
  };
};
