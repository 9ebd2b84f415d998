import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { all, type Client, type Identity, type Rank, type WaveDetail } from '#libs/client';
import { useClient } from './session.ts';

/** What the control plane's events can make stale. No event touches `settled`. */
export type Topic = 'job' | 'pulse' | 'waves' | 'wave' | 'logs' | 'output' | 'settled';

/** Reads something of a job, and again whenever an event touches its topic. `key` holds all else that `read` uses. */
export function useJobQuery<Data>(
  job: string,
  topic: Topic,
  key: [name: string, ...rest: unknown[]],
  read: (client: Client) => Promise<Data>,
): UseQueryResult<Data> {
  const client = useClient();
  return useQuery({
    queryKey: [job, topic, ...key],
    queryFn: () => read(client),
    placeholderData: (previous) => previous,
  });
}

export function useRanks(job: string): UseQueryResult<Rank[]> {
  return useJobQuery(job, 'pulse', ['ranks'], (client) => all((paging) => client.ranks(job, paging)));
}

export function useIdentity(): Identity | undefined {
  const client = useClient();
  return useQuery({ queryKey: ['me'], queryFn: () => client.me(), staleTime: Infinity }).data;
}

export function useIsOperator(): boolean {
  return useIdentity()?.role === 'operator';
}

export function useWave(job: string, wave: number): UseQueryResult<WaveDetail> {
  return useJobQuery(job, 'wave', ['detail', wave], (client) => client.wave(job, wave));
}
