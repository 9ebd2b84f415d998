import type { Comm, Context, Received, Tag } from '#libs/sdk';
import type { Surroundings } from '../simulated-host.ts';
import type { Plan } from './plan.ts';

export interface Payload {
  /** The plan's id, or -1 for a handler's message. */
  readonly id: number;
  /** Counts the messages from one rank to another. */
  readonly serial: number;
  /** The sender's hash, so that a send after any different choice is a different message. */
  readonly hash: number;
  readonly hops: number;
  readonly padding?: Uint8Array;
}

export interface Transfer {
  readonly peer: number;
  readonly tag: Tag;
  readonly serial: number;
  readonly hash: number;
}

/** What a rank says of its own past. Across ranks, these must fit together as one run's. */
export interface Testimony {
  readonly sent: Transfer[];
  readonly consumed: Transfer[];
  /** For each collective, what this rank gave and what it got. */
  readonly collectives: { readonly gave: number; readonly got: number[] }[];
  readonly emitted: number[];
}

export interface State extends Testimony {
  round: number;
  stage: 'send' | 'receive' | 'collective';
  /** A digest of everything that the rank has seen, which also steers it. */
  hash: number;
  /** The ids of planned messages that have been sent, and that have been consumed. */
  readonly sentIds: Set<number>;
  readonly consumedIds: Set<number>;
  readonly serials: number[];
  relaysOwed: number;
  /** A message that a probe showed and that has not been consumed. */
  probed: { source: number; tag: Tag } | undefined;
  half: Comm | undefined;
}

/** One hook call of a random program. */
export class Actor {
  readonly comm: Comm;
  readonly state: State;

  constructor(
    readonly plan: Plan,
    readonly context: Context<object, State>,
    readonly surroundings: Surroundings,
  ) {
    this.comm = context.comm;
    this.state = context.state;
  }

  /** Whether the program may let timing decide anything. */
  get racy(): boolean {
    return this.plan.style !== 'repeatable';
  }

  mix(value: number): void {
    const mixed = Math.imul(this.state.hash ^ Math.floor(value * 1000), 0x2c1b3c6d) + 1;
    this.state.hash = (mixed ^ (mixed >>> 15)) >>> 0;
  }

  /** A choice that follows from the rank's past and its `Math.random`. */
  choose(count: number): number {
    this.mix(this.surroundings.ambient.random() * 1e6);
    return this.state.hash % count;
  }

  happens(probability: number): boolean {
    return this.choose(1000) < probability * 1000;
  }

  send(peer: number, tag: Tag, fields: Pick<Payload, 'id' | 'hops' | 'padding'>): Promise<void> {
    const { hash, serials, sent } = this.state;
    const serial = serials[peer]++;
    sent.push({ peer, tag, serial, hash });
    return this.comm.send<Payload>(peer, { ...fields, serial, hash }, tag);
  }

  consume({ source, tag, data }: Received<Payload>): void {
    const { state } = this;
    state.consumed.push({ peer: source, tag, serial: data.serial, hash: data.hash });
    if (data.id >= 0) {
      state.consumedIds.add(data.id);
      state.probed = undefined;
    }
    this.mix(data.hash);
    state.emitted.push(state.hash);
    this.context.emit(state.hash);
  }

  async maybeSpreadRumour(): Promise<void> {
    if (this.happens(this.plan.rumourRate)) await this.send(this.choose(this.comm.size), 'rumour', { id: -1, hops: 2 });
  }

  /** Lets in whatever a replay cannot work out for itself. */
  async consultOutside(): Promise<void> {
    const { ambient, unrecordedRandom, sleep } = this.surroundings;
    if (this.plan.style === 'lockstep') this.mix(unrecordedRandom() * 1e6);
    const choice = this.racy ? this.choose(12) : -1;
    if (choice === 0) this.mix(ambient.performanceNow());
    if (choice === 1) this.mix(ambient.dateNow() % 1e6);
    if (choice === 2) await sleep(unrecordedRandom());
    if (choice !== 3) return;
    const lookUp = async (): Promise<number> => {
      await sleep(ambient.random() / 4);
      return ambient.random() * 1e6 + ambient.performanceNow();
    };
    this.mix(await this.context.record(lookUp));
  }
}
