import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Client } from './client.ts';
import type { Answer, Request } from './exchange.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function answer(status: number, body: object, headers: Record<string, string> = {}): Answer {
  return { status, header: (name) => headers[name], read: async (onText) => onText(JSON.stringify(body)) };
}

test('a stream that falls silent is called stale, and opened again from its last event', async () => {
  const requests: Request[] = [];
  const client = new Client('', 'token', async (_, request) => {
    requests.push(request);
    const read = (onText: (text: string) => void) => {
      onText('id: a-7\ndata: {"type":"ping","atMs":1}\n\n');
      return new Promise<void>((_resolve, reject) => request.signal!.addEventListener('abort', reject));
    };
    return { ...answer(200, {}), read };
  });
  const states: string[] = [];
  const done = new AbortController();
  const following = client.follow({ onEvent() {}, onConnection: (state) => states.push(state), signal: done.signal });
  await vi.advanceTimersByTimeAsync(9000);
  done.abort();
  await vi.runAllTimersAsync();
  await following;
  expect(states).toEqual(['live', 'stale', 'live']);
  expect(requests.map(({ headers }) => headers!['last-event-id'])).toEqual([undefined, 'a-7']);
});

test('a call that is over the rate limit waits as it is told, and a search goes on past empty pages', async () => {
  const answers = [
    answer(429, {}, { 'content-type': 'application/problem+json', 'retry-after': '2' }),
    answer(200, { items: [], next: '512' }),
    answer(200, { items: [{ id: 600 }], next: null }),
  ];
  const urls: string[] = [];
  const client = new Client('', 'token', async (url) => answers[urls.push(url) - 1]);
  const page = client.logs('a/b', { search: 'x&y', rank: undefined });
  await vi.advanceTimersByTimeAsync(1999);
  expect(urls).toHaveLength(1);
  await vi.advanceTimersByTimeAsync(1);
  expect((await page).items).toEqual([{ id: 600 }]);
  expect(urls[2]).toBe('/api/v1/jobs/a%2Fb/logs?search=x%26y&cursor=512');
});
