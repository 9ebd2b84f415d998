import { closeSync, constants, ftruncateSync, openSync, readlinkSync } from 'node:fs';
import { libc } from './libc.ts';
import { AWAKE } from './mailbox.ts';
import { Arena, segmentBytes } from './shm-layout.ts';
import { openSegment, pipeName, publishSegment, ringBell, SEGMENT_NAME } from './shm-segment.ts';
import type { Handover, Identity, TransportService } from './types.ts';

let available: boolean | undefined;

/** Finds out by opening a segment the way a peer would. Call it on a main thread. */
export function sharedMemoryAvailable(): boolean {
  return (available ??= process.platform === 'linux' && canOpenOwnSegment());
}

function canOpenOwnSegment(): boolean {
  const identity = { rank: 0, size: 1, attempt: 0, secret: '' };
  let service: TransportService | undefined;
  try {
    service = openShmService(identity);
    const { segmentFd, bellFd } = openSegment(identity, 0, service.address);
    closeSync(segmentFd);
    closeSync(bellFd);
    return true;
  } catch {
    return false;
  } finally {
    service?.close();
  }
}

export function openShmService(identity: Identity): TransportService {
  const cleanups: (() => void)[] = [];
  try {
    return createService(identity, cleanups);
  } catch (error) {
    for (const cleanup of cleanups) cleanup();
    const reason = (error as Error).message;
    throw new Error(`rank ${identity.rank} cannot set up shared memory: ${reason}. Use the tcp transport instead.`, {
      cause: error,
    });
  }
}

function createService(identity: Identity, cleanups: (() => void)[]): TransportService {
  const { rank, size, attempt, secret } = identity;
  const own = (fd: number): number => {
    cleanups.push(() => closeSync(fd));
    return fd;
  };
  const segmentFd = own(libc().createMemoryFile(SEGMENT_NAME));
  ftruncateSync(segmentFd, segmentBytes(size));
  const [listenFd, bellFd] = libc().createPipe().map(own);
  const arena = new Arena(size);
  cleanups.push(() => arena.free());
  const mailbox = arena.mailbox(rank, segmentFd);

  return {
    address: publishSegment(identity, { segmentFd, bellFd }),
    connect(addresses: readonly string[]): Handover {
      const workerFd = openSync(`/proc/self/fd/${listenFd}`, constants.O_RDONLY | constants.O_NONBLOCK);
      const name = pipeName(workerFd);
      cleanups.push(() => closeIfStillOpen(workerFd, name));
      const shared = { arenaStart: arena.start, segmentFd, bellFd: workerFd };
      return { ticket: { kind: 'shm', rank, size, attempt, secret, addresses, ...shared }, transfer: [] };
    },
    wake(): void {
      const closed = cleanups.length === 0;
      if (closed) return;
      mailbox.requestWake();
      if (mailbox.rouse() !== AWAKE) ringBell(bellFd);
    },
    close(): void {
      for (const cleanup of cleanups.splice(0)) cleanup();
    },
  };
}

/** A Worker that got as far as listening to its bell has closed the descriptor, and the number may be in use again. */
function closeIfStillOpen(fd: number, name: string): void {
  try {
    if (readlinkSync(`/proc/self/fd/${fd}`) === name) closeSync(fd);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
  }
}
