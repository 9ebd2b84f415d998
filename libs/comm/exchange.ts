import { CommError } from './errors.ts';
import type { Group } from './group.ts';
import { ANY_SOURCE, type Pattern } from './match-queue.ts';
import type { Message } from './message.ts';
import { DONE, type Post } from './post.ts';
import { Receive, type Reader } from './receive.ts';
import { describeCall, signatureOf, type Call } from './signature.ts';

/** A collective's tag is its number on the communicator, times `LANE_COUNT`, plus one of these. */
export const Lane = { main: 0, parcel: 1, acknowledgement: 2, mismatch: 3 } as const;
export const LANE_COUNT = 4;

type Take = (message: Message) => unknown;

/** The messages of one collective call on one rank. Peers are ranks in its group. */
export class Exchange implements Reader<unknown, Take | undefined> {
  readonly role = 'collective';
  readonly rank: number;
  readonly size: number;
  readonly context: number;
  readonly number: number;
  error: CommError | undefined = undefined;
  /** Sends that are waiting for credit or for their turn. */
  unfinishedSends: Promise<void>[] | undefined = undefined;
  private readonly signature: number;
  private readonly length: number;
  private receives: Receive<unknown, Take | undefined>[] | undefined = [];

  constructor(
    readonly post: Post,
    readonly group: Group,
    call: Call,
  ) {
    this.rank = group.rank;
    this.size = group.size;
    this.context = group.context + 1;
    this.number = group.state.collectiveCount++;
    this.signature = signatureOf(call);
    this.length = (call.length ?? 0) | 0;
  }

  send(peer: number, value: unknown, lane: number = Lane.main): void {
    if (this.error && lane !== Lane.mismatch) return;
    const { members, contexts } = this.group.state;
    const sent = this.post.send(
      members[peer],
      contexts[peer] + 1,
      this.tagOf(lane),
      this.signature,
      this.length,
      value,
    );
    if (sent !== DONE) (this.unfinishedSends ??= []).push(sent);
  }

  /** Gives the peer's value, or what `take` makes of its message. */
  receive<Value>(peer: number, take?: (message: Message) => Value, lane: number = Lane.main): Promise<Value> {
    if (this.error) return Promise.reject(this.error);
    const source = peer === ANY_SOURCE ? peer : this.group.state.members[peer];
    const receive = new Receive<unknown, Take | undefined>(this.context, source, this.tagOf(lane), this, take);
    this.receives!.push(receive);
    return this.post.receive(receive) as Promise<Value>;
  }

  read(message: Message, take: Take | undefined): unknown {
    if (!this.admits(message)) throw this.error!;
    return take ? take(message) : this.post.decode(message);
  }

  describe({ source }: Pattern): string {
    const call = describeCall(this.signature, this.length);
    return source === ANY_SOURCE ? call : `${call} for rank ${source}`;
  }

  /** Looks at what arrived before the call was made. */
  checkEarlierArrivals(): void {
    for (const lane of [Lane.main, Lane.mismatch]) {
      const message = this.post.unexpected.find({ context: this.context, source: ANY_SOURCE, tag: this.tagOf(lane) });
      if (message) this.admits(message);
    }
  }

  /** False when the message belongs to another call than this one, or this one has already failed. */
  admits(message: Message): boolean {
    if (this.error) return false;
    if (message.tag === this.tagOf(Lane.mismatch)) {
      this.fail(this.post.decode(message) as string);
    } else if (message.signature !== this.signature || message.length !== this.length) {
      const reason = this.describeMismatch(message);
      this.fail(reason);
      // The others may be waiting for this rank, with nothing to show them why it never answers.
      for (let peer = 0; peer < this.size; peer++) if (peer !== this.rank) this.send(peer, reason, Lane.mismatch);
    }
    return !this.error;
  }

  /** Ends the call. A receive that is still posted never settles. */
  close(): void {
    for (const receive of this.receives!) {
      if (receive.order === -1) continue;
      this.post.unpost(receive as Receive);
      this.post.completions.withdraw(receive.operation);
    }
    this.receives = this.unfinishedSends = undefined;
  }

  private tagOf(lane: number): number {
    return this.number * LANE_COUNT + lane;
  }

  private describeMismatch({ source, signature, length }: Message): string {
    const calls = [
      { rank: this.group.state.members[this.rank], call: describeCall(this.signature, this.length) },
      { rank: source, call: describeCall(signature, length) },
    ].toSorted((a, b) => a.rank - b.rank);
    const both = calls.map(({ rank, call }) => `rank ${rank} called ${call}`).join(' where ');
    return `Mismatched collectives: ${both}. Every rank must make the same collective calls in the same order.`;
  }

  private fail(reason: string): void {
    this.error = new CommError(reason);
    if (!this.receives) return this.post.link.failJob(reason);
    for (const receive of this.receives) {
      if (receive.order === -1) continue;
      this.post.unpost(receive as Receive);
      this.post.completions.fail(receive.operation, this.error);
    }
    for (const lane of Object.values(Lane)) {
      this.post.discardAll({ context: this.context, source: ANY_SOURCE, tag: this.tagOf(lane) });
    }
  }
}
