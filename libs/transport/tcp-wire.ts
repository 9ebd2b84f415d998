import { libcIfAvailable } from './libc.ts';
import { AWAKE, NAPPING } from './mailbox.ts';
import { Outbox } from './outbox.ts';
import { ThreadLink } from './thread-link.ts';
import type { OnBroken, TcpTicket, WorkerWire } from './types.ts';
import { RingWire } from './wire.ts';

/** Without sched_yield, the shortest wait also gives the CPU away. */
const YIELD_MS = 0.001;

export function attachTcpWire({ rank, size, end }: TcpTicket, onBroken: OnBroken): WorkerWire {
  const link = new ThreadLink(end, size);
  const { mailbox } = link.inbox;
  return new RingWire(link.inbox, new Outbox(rank, size, (peer) => link.routeFor(peer), onBroken), {
    wait: (timeoutMs: number): void => mailbox.waitWhile(NAPPING, timeoutMs),
    listen: (onRing: () => void): void => link.listen(onRing),
    yieldCpu(): void {
      const system = libcIfAvailable();
      if (system === undefined) mailbox.waitWhile(AWAKE, YIELD_MS);
      else system.yieldCpu();
    },
  });
}
