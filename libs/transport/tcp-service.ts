import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { AWAKE, SLEEPING } from './mailbox.ts';
import { Channel } from './outbox.ts';
import type { RingReader } from './ring.ts';
import { admit, greet } from './tcp-handshake.ts';
import { RecordAssembler } from './tcp-records.ts';
import { createThreadEnds, ThreadLink } from './thread-link.ts';
import type { Handover, ThreadEnd, TransportOptions, TransportService } from './types.ts';

/** How many more connections than ranks may be in their handshake before the oldest is dropped. */
const SPARE_HANDSHAKES = 128;

interface Outgoing {
  readonly socket: Socket;
  /** In its handshake, or still writing from the ring. */
  busy: boolean;
}

export async function openTcpService(options: TransportOptions): Promise<TransportService> {
  const host = options.host ?? '127.0.0.1';
  const server = createServer({ noDelay: true });
  try {
    await once(server.listen({ host, port: 0, backlog: options.size + SPARE_HANDSHAKES }), 'listening');
  } catch (error) {
    const reason = (error as Error).message;
    throw new Error(`rank ${options.rank} cannot listen on ${host}: ${reason}. Give an address of this host.`, {
      cause: error,
    });
  }
  return new TcpService(options, server, `${host}:${(server.address() as AddressInfo).port}`);
}

/** Owns the sockets, one per channel, and moves records between them and the Worker's rings. */
class TcpService implements TransportService {
  private readonly link: ThreadLink;
  private readonly workerEnd: ThreadEnd;
  private readonly sockets = new Set<Socket>();
  private readonly unproven = new Set<Socket>();
  private readonly outgoing = new Map<number, Outgoing>();
  private readonly incoming = new Map<number, Channel>();
  private readonly broken = new Set<number>();
  private addresses: readonly string[] = [];
  private pumpScheduled = false;
  private closed = false;

  constructor(
    private readonly options: TransportOptions,
    private readonly server: Server,
    readonly address: string,
  ) {
    const [ownEnd, workerEnd] = createThreadEnds(options.size);
    this.workerEnd = workerEnd;
    this.link = new ThreadLink(ownEnd, options.size);
    this.link.listen(() => this.pump());
    this.link.inbox.mailbox.setState(SLEEPING);
    server.on('connection', (socket) => void this.accept(socket));
    // A connection that could not be accepted is reported by the rank that dialed it.
    server.on('error', () => {});
  }

  connect(addresses: readonly string[]): Handover {
    this.addresses = addresses;
    const { rank, size } = this.options;
    const end = this.workerEnd;
    return { ticket: { kind: 'tcp', rank, size, end }, transfer: [end.ringPort, end.bellPort] };
  }

  wake(): void {
    this.link.wakeOther();
  }

  close(): void {
    this.closed = true;
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
    for (const channel of this.incoming.values()) channel.stopTrimming();
    this.link.close();
  }

  /** Stays awake for as long as each turn of the event loop finds frames, so that a streaming Worker never rings. */
  private pump(): void {
    if (this.closed) return;
    const { mailbox } = this.link.inbox;
    if (!this.flushAll()) {
      mailbox.setState(SLEEPING);
      if (!this.flushAll()) return;
    }
    mailbox.setState(AWAKE);
    if (this.pumpScheduled) return;
    this.pumpScheduled = true;
    setImmediate(() => {
      this.pumpScheduled = false;
      this.pump();
    });
  }

  private flushAll(): boolean {
    let flushed = false;
    for (const reader of this.link.inbox.readers()) flushed = this.flush(reader) || flushed;
    return flushed;
  }

  private flush(reader: RingReader): boolean {
    const outgoing = this.outgoing.get(reader.source) ?? this.dial(reader.source);
    if (outgoing.busy || !reader.hasFrame()) return false;
    const records = reader.takeRecords();
    if (outgoing.socket.destroyed) {
      reader.release();
      return true;
    }
    outgoing.busy = true;
    outgoing.socket.write(records, () => {
      reader.release();
      outgoing.busy = false;
      if (!this.pumpScheduled) this.pump();
    });
    return true;
  }

  private dial(peer: number): Outgoing {
    const address = this.addresses[peer];
    const colon = address.lastIndexOf(':');
    const socket = connect({ host: address.slice(0, colon), port: Number(address.slice(colon + 1)), noDelay: true });
    const outgoing = { socket, busy: true };
    this.outgoing.set(peer, outgoing);
    this.track(socket);
    void greet(socket, this.options, peer)
      .then(
        () => this.watch(socket.resume(), peer),
        (error: Error) => {
          socket.destroy();
          this.report(peer, error);
        },
      )
      .then(() => {
        outgoing.busy = false;
        this.pump();
      });
    return outgoing;
  }

  private async accept(socket: Socket): Promise<void> {
    this.track(socket);
    this.unproven.add(socket);
    if (this.unproven.size > this.options.size + SPARE_HANDSHAKES) {
      const [oldest] = this.unproven;
      this.unproven.delete(oldest);
      oldest.destroy();
    }
    const peer = await admit(socket, this.options).catch(() => undefined);
    this.unproven.delete(socket);
    if (peer === undefined || !this.awaitsChannelFrom(peer)) socket.destroy();
    else this.receive(socket, peer);
  }

  private awaitsChannelFrom(peer: number): boolean {
    return !this.closed && peer < this.options.size && peer !== this.options.rank && !this.incoming.has(peer);
  }

  private receive(socket: Socket, peer: number): void {
    const channel = new Channel(this.link.routeFor(peer), (error) => socket.destroy(error));
    const assembler = new RecordAssembler(channel);
    this.incoming.set(peer, channel);
    this.watch(socket, peer);
    socket.on('data', (chunk: Buffer) => {
      try {
        if (!socket.destroyed) assembler.push(chunk);
      } catch (error) {
        socket.destroy(error as Error);
      }
    });
  }

  private track(socket: Socket): void {
    this.sockets.add(socket);
    // An error closes the socket, and is then read from `errored`.
    socket.on('error', () => {}).on('close', () => this.sockets.delete(socket));
  }

  private watch(socket: Socket, peer: number): void {
    socket.on('close', () => this.report(peer, socket.errored ?? new Error('it has exited or closed its connection')));
  }

  private report(peer: number, error: Error): void {
    if (this.closed || this.broken.has(peer)) return;
    this.broken.add(peer);
    this.options.onBroken(peer, error.message);
  }
}
