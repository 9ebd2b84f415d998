import { createParser } from 'eventsource-parser';
import type { ServerEvent } from '#libs/contracts';
import { type Caller, pause } from './caller.ts';
import { ApiError } from './errors.ts';

/** The server pings every two seconds. */
const STALE_AFTER_MS = 7000;
const RECONNECT_MS = 1000;

export interface FollowOptions {
  /** Only this job's events. */
  readonly job?: string;
  readonly onEvent: (event: ServerEvent) => void;
  /** Called when the stream opens, and when it breaks or has been silent for seven seconds. */
  readonly onConnection?: (state: 'live' | 'stale') => void;
  readonly signal: AbortSignal;
}

export async function followEvents(caller: Caller, options: FollowOptions): Promise<void> {
  const { job, onEvent, onConnection, signal } = options;
  let lastEventId: string | undefined;
  let state: 'live' | 'stale' | undefined;
  const enter = (next: 'live' | 'stale'): void => {
    if (state !== next && !signal.aborted) onConnection?.((state = next));
  };
  while (!signal.aborted) {
    const connection = new AbortController();
    const hangUp = (): void => connection.abort();
    let watchdog = setTimeout(hangUp, STALE_AFTER_MS);
    const parser = createParser({
      onEvent({ id, data }): void {
        lastEventId = id ?? lastEventId;
        clearTimeout(watchdog);
        watchdog = setTimeout(hangUp, STALE_AFTER_MS);
        enter('live');
        onEvent(JSON.parse(data) as ServerEvent);
      },
    });
    signal.addEventListener('abort', hangUp);
    try {
      const call = { query: { job }, headers: { 'last-event-id': lastEventId }, signal: connection.signal };
      await (await caller.send('GET', '/events', call)).read((text): void => parser.feed(text));
    } catch (error) {
      if (error instanceof ApiError && [400, 401, 403, 404, 409].includes(error.problem.status)) throw error;
    } finally {
      clearTimeout(watchdog);
      signal.removeEventListener('abort', hangUp);
      hangUp();
    }
    enter('stale');
    await pause(RECONNECT_MS, signal);
  }
}
