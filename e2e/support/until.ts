import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 60_000;
const POLL_MS = 20;

type Falsy = false | 0 | '' | null | undefined;

/** Polls until `probe` gives something truthy, and returns that. */
export async function until<Value>(what: string, probe: () => Value | Falsy | Promise<Value | Falsy>): Promise<Value> {
  const deadlineMs = Date.now() + PATIENCE_MS;
  for (;;) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadlineMs) throw new Error(`Timed out waiting for ${what}.`);
    await sleep(POLL_MS);
  }
}
