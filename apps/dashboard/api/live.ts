import { type QueryClient, useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { ServerEvent } from '#libs/client';
import type { JobEvent } from '#libs/contracts';
import type { Topic } from './queries.ts';
import { signOutIfRefused, useClient } from './session.ts';

const LEAST_GAP_MS = 250;

const TOUCHED: Record<JobEvent['type'], Topic[]> = {
  job: ['job', 'pulse', 'waves'],
  attempt: ['job', 'pulse', 'waves'],
  ranks: ['job', 'pulse'],
  wave: ['job', 'waves', 'wave'],
  warn: ['wave'],
  logs: ['logs'],
  output: ['output'],
  deleted: ['job'],
};

let serverAheadMs = 0;

/** The time by the control plane's clock, which stamps everything that it reports. */
export function serverNowMs(): number {
  return Date.now() + serverAheadMs;
}

/** Reads a key again, one read at a time and a few a second at most, and always once after the last request. */
function refresher(cache: QueryClient): (queryKey: string[]) => Promise<void> {
  const isWantedAgain = new Map<string, boolean>();
  return async (queryKey) => {
    const name = queryKey.join();
    if (isWantedAgain.has(name)) return void isWantedAgain.set(name, true);
    do {
      // A read that is under way may have missed the change.
      isWantedAgain.set(name, cache.isFetching({ queryKey }) > 0);
      await cache.invalidateQueries({ queryKey }, { cancelRefetch: false });
      await new Promise((resolve) => setTimeout(resolve, LEAST_GAP_MS));
    } while (isWantedAgain.get(name));
    isWantedAgain.delete(name);
  };
}

function staleKeys(event: ServerEvent): string[][] {
  if (event.type === 'ping') return [];
  if (event.type === 'reset') return [[]];
  const topics = TOUCHED[event.type];
  return [...topics.map((topic) => [event.job, topic]), ...(topics.includes('job') ? [['jobs']] : [])];
}

/** Keeps every query fresh. Gives the time of the last news while the connection is stale, and else null. */
export function useLiveUpdates(isVisible: boolean): number | null {
  const client = useClient();
  const cache = useQueryClient();
  const [staleSinceMs, setStaleSinceMs] = useState<number | null>(null);
  useEffect(() => {
    // A browser gives a host six connections, which hidden tabs would use up.
    if (!isVisible) return undefined;
    const following = new AbortController();
    const refresh = refresher(cache);
    let heardAtMs = Date.now();
    client
      .follow({
        signal: following.signal,
        onEvent(event) {
          heardAtMs = Date.now();
          if (event.type === 'ping') serverAheadMs = event.atMs - heardAtMs;
          for (const key of staleKeys(event)) void refresh(key);
        },
        onConnection(state) {
          setStaleSinceMs((since) => (state === 'stale' ? (since ?? heardAtMs) : null));
          if (state === 'live') void refresh([]);
        },
      })
      .catch((error: unknown) => {
        setStaleSinceMs(heardAtMs);
        signOutIfRefused(error);
      });
    return () => following.abort();
  }, [client, cache, isVisible]);
  return staleSinceMs;
}
