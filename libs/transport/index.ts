import { libcIfAvailable } from './libc.ts';
import { openShmService, sharedMemoryAvailable } from './shm-service.ts';
import { attachShmWire } from './shm-wire.ts';
import { openTcpService } from './tcp-service.ts';
import { attachTcpWire } from './tcp-wire.ts';
import type { OnBroken, TransportOptions, TransportService, WireTicket, WorkerWire } from './types.ts';

export { sharedMemoryAvailable };
export { terminateWorker } from './terminate.ts';
export type { TransportKind, TransportService, WireTicket, WorkerWire } from './types.ts';

/** Pays now for what this thread's first use of shared memory would cost. Harmless where there is none. */
export function preload(): void {
  libcIfAvailable();
}

/** Opens one rank's transport for one attempt. Call it on the service thread. */
export async function openTransport(options: TransportOptions): Promise<TransportService> {
  return options.kind === 'shm' ? openShmService(options) : openTcpService(options);
}

/** Call it once, in a Worker that has `trackUnmanagedFds` on, as is Node's default. */
export function attachWire(ticket: WireTicket, onBroken: OnBroken): WorkerWire {
  return ticket.kind === 'shm' ? attachShmWire(ticket, onBroken) : attachTcpWire(ticket, onBroken);
}
