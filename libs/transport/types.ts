import type { MessagePort } from 'node:worker_threads';
import type { Wire } from '#libs/contracts';

export type TransportKind = 'shm' | 'tcp';

/** Called at most once per peer, on the thread that noticed. A peer that closes its transport counts as broken. */
export type OnBroken = (peer: number, reason: string) => void;

/** One rank in one attempt of one job. */
export interface Identity {
  readonly rank: number;
  readonly size: number;
  readonly attempt: number;
  readonly secret: string;
}

export interface TransportOptions extends Identity {
  readonly kind: TransportKind;
  /** Where TCP listens, and the name under which peers reach it. The default is 127.0.0.1. */
  readonly host?: string;
  readonly onBroken: OnBroken;
}

export interface ShmTicket extends Identity {
  readonly kind: 'shm';
  readonly addresses: readonly string[];
  readonly arenaStart: bigint;
  readonly segmentFd: number;
  readonly bellFd: number;
}

/** One thread's end of the link between the service thread and the Worker. */
export interface ThreadEnd {
  readonly ownMailbox: SharedArrayBuffer;
  readonly otherMailbox: SharedArrayBuffer;
  readonly ringPort: MessagePort;
  readonly bellPort: MessagePort;
}

export interface TcpTicket {
  readonly kind: 'tcp';
  readonly rank: number;
  readonly size: number;
  readonly end: ThreadEnd;
}

export type WireTicket = ShmTicket | TcpTicket;

export interface Handover {
  readonly ticket: WireTicket;
  readonly transfer: MessagePort[];
}

/** The service thread's side of one attempt's transport. */
export interface TransportService {
  /** Given to every peer by the control plane. */
  readonly address: string;
  /**
   * Called once, when all ranks' addresses are known. Post `ticket` to the Worker with `transfer`.
   * Peers may already be sending before this call.
   */
  connect(addresses: readonly string[]): Handover;
  /** Wakes the Worker. If it is not asleep, its next nap or sleep ends at once. */
  wake(): void;
  /** Frees everything, including what the Worker mapped. Call it only after the Worker has exited. */
  close(): void;
}

export interface WorkerWire extends Wire {
  /** Blocks the thread until a frame is waiting, `wake` was called, or the time is up. True unless it timed out. */
  nap(timeoutMs: number): boolean;
  /** Lets the CPU go to another runnable process, for when ranks outnumber cores. */
  yieldCpu(): void;
  /**
   * Calls back once, through the event loop, when a frame has arrived or `wake` was called; now and then `poll`
   * finds nothing afterwards. It uses no CPU meanwhile and does not keep the event loop alive. Calling it again
   * replaces the callback. `poll` and `nap` may be called while it is armed.
   */
  sleep(onWake: () => void): void;
}
