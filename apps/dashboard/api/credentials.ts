import { useSyncExternalStore } from 'react';
import { Client } from '#libs/client';

/** The API's own page reads this key too. */
const TOKEN_KEY = 'wavemark.token';

interface Credentials {
  token: string | null;
  /** Why the last link or token was of no use. */
  refusal?: string;
}

let current: Credentials = { token: localStorage.getItem(TOKEN_KEY) };
const listeners = new Set<() => void>();

export function setCredentials(next: Credentials): void {
  current = next;
  if (next.token === null) localStorage.removeItem(TOKEN_KEY);
  else localStorage.setItem(TOKEN_KEY, next.token);
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useCredentials(): Credentials {
  return useSyncExternalStore(subscribe, () => current);
}

async function redeemTicket(): Promise<void> {
  const ticket = new URLSearchParams(location.hash.slice(1)).get('ticket');
  if (ticket === null) return;
  history.replaceState(null, '', location.pathname + location.search);
  try {
    setCredentials({ token: (await Client.signIn(location.origin, ticket)).token });
  } catch (error) {
    // A link works once. A browser that has used it is signed in already.
    setCredentials({ token: current.token, refusal: (error as Error).message });
  }
}

/** Signs in with the link that opened the page, and with any that is pasted into it later. */
export function watchForTickets(): Promise<void> {
  addEventListener('hashchange', () => void redeemTicket());
  return redeemTicket();
}
