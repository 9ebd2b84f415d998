import { Socket } from 'node:net';
import type { Region } from '#libs/contracts';
import { Inbox } from './inbox.ts';
import { libc } from './libc.ts';
import { Outbox, type Route } from './outbox.ts';
import { Arena } from './shm-layout.ts';
import { openSegment, ringBell } from './shm-segment.ts';
import type { OnBroken, ShmTicket, WorkerWire } from './types.ts';
import { RingWire, type Bell } from './wire.ts';

/** Terminating a Worker waits for its native call to return, so a nap is made of short ones. */
const LONGEST_WAIT_MS = 10;

export function attachShmWire(ticket: ShmTicket, onBroken: OnBroken): WorkerWire {
  const { rank, size, segmentFd } = ticket;
  const arena = new Arena(size, ticket.arenaStart);
  return new RingWire(
    new Inbox(arena.mailbox(rank, segmentFd), size, (peer) => arena.ringsFrom(peer, segmentFd)),
    new Outbox(rank, size, (peer) => routeTo(peer, ticket, arena), onBroken),
    pipeBell(ticket.bellFd),
  );
}

function routeTo(peer: number, ticket: ShmTicket, arena: Arena): Route {
  const { segmentFd, bellFd } = openSegment(ticket, peer, ticket.addresses[peer]);
  const rings = arena.ringsTo(peer, segmentFd, ticket.rank);
  return {
    mailbox: arena.mailbox(peer, segmentFd),
    sender: ticket.rank,
    rings: {
      next(byteLength: number): Region {
        // This throws if the peer is dead, whose ring would otherwise grow without end.
        ringBell(bellFd);
        return rings.next(byteLength);
      },
    },
    ringBell: (): void => ringBell(bellFd),
  };
}

function pipeBell(fd: number): Bell {
  const system = libc();
  return {
    wait: (timeoutMs: number): void => system.awaitPipe(fd, Math.min(timeoutMs, LONGEST_WAIT_MS)),
    listen: (onRing: () => void): void => void new Socket({ fd, writable: false }).on('data', onRing).unref(),
    yieldCpu: (): void => system.yieldCpu(),
  };
}
