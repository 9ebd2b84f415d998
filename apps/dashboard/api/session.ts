import { QueryCache, QueryClient } from '@tanstack/react-query';
import { createContext, use } from 'react';
import { ApiError, Client } from '#libs/client';
import { setCredentials } from './credentials.ts';

export interface Session {
  client: Client;
  cache: QueryClient;
}

export const SessionContext = createContext<Session | null>(null);

export function useClient(): Client {
  return use(SessionContext)!.client;
}

export function isRefusal(error: unknown, status: number): error is ApiError {
  return error instanceof ApiError && error.problem.status === status;
}

export function signOutIfRefused(error: unknown): void {
  if (isRefusal(error, 401)) setCredentials({ token: null, refusal: error.message });
}

/** Each token has its own cache, so that a viewer is never shown what an operator read. */
export function openSession(token: string): Session {
  // The control plane may be on this machine, so being offline says nothing.
  const networkMode = 'always';
  const cache = new QueryClient({
    queryCache: new QueryCache({ onError: signOutIfRefused }),
    defaultOptions: {
      // Events say when to read again.
      queries: { networkMode, retry: false, refetchOnWindowFocus: false, gcTime: 30_000 },
      mutations: { networkMode },
    },
  });
  return { client: new Client(location.origin, token), cache };
}
