import { barrier } from './algorithms/doubling.ts';
import type { Packer, Parcel, Phase } from './api.ts';
import { checkCaller, checkPeer } from './checks.ts';
import { CommError } from './errors.ts';
import { Lane, type Exchange } from './exchange.ts';
import type { Exchanges } from './exchanges.ts';
import { Fifo } from './fifo.ts';
import type { Group } from './group.ts';
import { ANY_SOURCE } from './match-queue.ts';
import { ParcelPacker, ParcelReader } from './parcels.ts';
import type { Post } from './post.ts';

/** The phases of the hook that is running, so that it cannot return with one unfinished. */
export class PhaseTracker {
  readonly open = new Set<Group>();
  private parcels: ParcelReader[] = [];
  private pruneAt = 64;

  track(parcel: ParcelReader): void {
    if (this.parcels.push(parcel) < this.pruneAt) return;
    this.parcels = this.parcels.filter(({ done }) => !done);
    this.pruneAt = 64 + 2 * this.parcels.length;
  }

  /** What the hook left unfinished. */
  endHook(): string | undefined {
    if (this.open.size > 0) return 'a phase open. Finish it with await phase.exchange(), or read its stream to the end';
    if (this.parcels.length === 0) return undefined;
    const leftOver = this.parcels.find((parcel) => parcel.leftOver)?.leftOver;
    this.parcels = [];
    return leftOver && `${leftOver}. Read until parcel.done`;
  }
}

export class SparsePhase implements Phase {
  private packers: Map<number | null, ParcelPacker> | undefined = new Map();

  constructor(
    private readonly group: Group,
    private readonly post: Post,
    private readonly exchanges: Exchanges,
    private readonly tracker: PhaseTracker,
  ) {
    if (tracker.open.has(group)) {
      throw new CommError('phase: another phase is open on this communicator. Finish its exchange first.');
    }
    tracker.open.add(group);
  }

  to(rank: number | null): Packer {
    if (!this.packers) throw new CommError('This phase has been exchanged, so nothing more can be packed into it.');
    let packer = this.packers.get(rank);
    if (!packer) {
      if (rank !== null) checkPeer('phase.to', 'rank', rank, this.group.size);
      this.packers.set(rank, (packer = new ParcelPacker(this.post.codec)));
    }
    return packer;
  }

  async exchange(): Promise<Parcel[]> {
    const parcels: Parcel[] = [];
    const finished = this.start('exchange', (parcel) => parcels.push(parcel));
    try {
      await finished;
    } finally {
      this.tracker.open.delete(this.group);
    }
    return parcels.sort((a, b) => a.source - b.source);
  }

  stream(): AsyncIterableIterator<Parcel> {
    const arrived = new Fifo<Parcel>();
    let wake: (() => void) | undefined;
    let ended = false;
    const finished = this.start('stream', (parcel) => {
      arrived.push(parcel);
      wake?.();
    });
    const end = (): void => {
      ended = true;
      wake?.();
    };
    finished.then(end, end);
    const close = (): boolean => this.tracker.open.delete(this.group);

    return (async function* parcels(): AsyncGenerator<Parcel> {
      for (;;) {
        if (arrived.size > 0) yield arrived.shift()!;
        else if (ended) break;
        else await new Promise<void>((resolve) => (wake = resolve));
      }
      close();
      await finished;
    })();
  }

  private start(method: string, onParcel: (parcel: Parcel) => void): Promise<void> {
    const { packers } = this;
    checkCaller(`phase.${method}`, this.post);
    if (!packers) throw new CommError(`phase.${method}: this phase has already been exchanged. Start a new one.`);
    this.packers = undefined;
    return this.exchanges.run(this.group, { name: 'phase' }, (exchange) => {
      const peers: number[] = [];
      for (const [peer, packer] of packers) {
        const contents = packer.seal();
        if (peer === null) continue;
        exchange.send(peer, contents, Lane.parcel);
        peers.push(peer);
      }
      return Promise.race([this.receiveParcels(exchange, onParcel), awaitEveryone(exchange, peers)]);
    });
  }

  /** Goes on until the exchange is closed. */
  private async receiveParcels(exchange: Exchange, onParcel: (parcel: Parcel) => void): Promise<never> {
    const { post, group } = this;
    for (;;) {
      const parcel = await exchange.receive(
        ANY_SOURCE,
        (message) => new ParcelReader(group.ranks[message.source], post.decode(message) as Uint8Array, post.codec),
        Lane.parcel,
      );
      exchange.send(parcel.source, undefined, Lane.acknowledgement);
      this.tracker.track(parcel);
      onParcel(parcel);
    }
  }
}

/** A rank enters the barrier once its parcels are in their receivers' hands, so at its end none is in flight. */
async function awaitEveryone(exchange: Exchange, peers: readonly number[]): Promise<void> {
  for (const peer of peers) await exchange.receive(peer, undefined, Lane.acknowledgement);
  await barrier(exchange);
}
