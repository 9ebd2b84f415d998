import { isTypedArray, type TypedArray } from '#libs/codec';
import type { Tag } from '#libs/contracts';
import type { Filled, PointToPointCalls, Probed, Received } from './api.ts';
import { ANY, checkCaller, checkPeer, checkTag } from './checks.ts';
import { CommError, show } from './errors.ts';
import type { Group } from './group.ts';
import { ANY_SOURCE, ANY_TAG, type Pattern } from './match-queue.ts';
import type { Message } from './message.ts';
import { DONE, type Post } from './post.ts';
import { Receive, type Reader } from './receive.ts';

function describe(call: string, { source, tag }: Pattern): string {
  return `${call}(from ${source === ANY_SOURCE ? 'ANY' : source}, tag ${tag === ANY_TAG ? 'ANY' : show(tag)})`;
}

const valueReader: Reader<Received<never>, PointToPoint> = {
  role: 'program',
  read: (message, { group, post }) => ({
    source: group.ranks[message.source],
    tag: message.tag,
    data: post.decode(message) as never,
  }),
  describe: (receive) => describe('recv', receive),
};

const probeReader: Reader<Probed | undefined, PointToPoint> = {
  role: 'probe',
  read: ({ source, tag, visibleBytes }, { group }) => ({ source: group.ranks[source], tag, byteLength: visibleBytes }),
  describe: (receive) => describe('probe', receive),
};

class FillingReader implements Reader<Filled, TypedArray> {
  readonly role = 'program';

  constructor(private readonly comm: PointToPoint) {}

  read(message: Message, target: TypedArray): Filled {
    return { source: this.comm.group.ranks[message.source], tag: message.tag, length: this.fill(message, target) };
  }

  fill({ source, region, offset, byteLength }: Message, target: TypedArray): number {
    const { group, post } = this.comm;
    try {
      return post.codec.decodeInto(target, region, offset, byteLength);
    } catch (error) {
      throw new CommError(`recvInto, from rank ${group.ranks[source]}: ${(error as Error).message}`);
    }
  }

  describe(receive: Pattern): string {
    return describe('recvInto', receive);
  }
}

/** Sends, receives and probes. They catch their own errors, because an `async` method would cost each call a promise. */
export class PointToPoint implements PointToPointCalls {
  readonly rank: number;
  readonly size: number;
  private readonly fillingReader = new FillingReader(this);

  constructor(
    readonly group: Group,
    readonly post: Post,
  ) {
    this.rank = group.rank;
    this.size = group.size;
  }

  send(to: unknown, data: unknown, tag: unknown = 0): Promise<void> {
    try {
      return this.transmit('send', to, data, tag);
    } catch (error) {
      return Promise.reject(error);
    }
  }

  recv(from?: unknown, tag: unknown = ANY, options?: { signal?: AbortSignal }): Promise<Received<never>> {
    try {
      const signal = options?.signal;
      if (signal !== undefined && !(signal instanceof AbortSignal)) {
        throw new CommError(`recv: signal must be an AbortSignal, but is ${show(signal)}.`);
      }
      const source = this.checkSource('recv', arguments.length > 0 ? from : ANY);
      return this.receiveValue(source, this.checkWantedTag('recv', tag), signal);
    } catch (error) {
      return Promise.reject(error);
    }
  }

  recvInto(target: TypedArray, from?: unknown, tag: unknown = ANY): Promise<Filled> {
    try {
      if (!isTypedArray(target)) {
        throw new CommError(`recvInto: the buffer must be a typed array, but is ${show(target)}.`);
      }
      const source = this.checkSource('recvInto', arguments.length > 1 ? from : ANY);
      const wanted = this.checkWantedTag('recvInto', tag);
      if (source === null) return Promise.resolve({ ...fromNobody(wanted), length: 0 });
      const message = this.post.takeIfNext(this.group.context, source, wanted);
      if (!message)
        return this.post.receive(new Receive(this.group.context, source, wanted, this.fillingReader, target));
      // Built in place, here and in `receiveValue`, so that V8 can see that it has no `then`.
      const length = this.fillingReader.fill(message, target);
      return Promise.resolve({ source: this.group.ranks[message.source], tag: message.tag, length });
    } catch (error) {
      return Promise.reject(error);
    }
  }

  sendrecv(to: unknown, data: unknown, from: unknown, tag: unknown = 0): Promise<Received<never>> {
    try {
      // Checked first, so that a bad source sends nothing.
      const source = this.checkSource('sendrecv', from);
      const wanted = this.checkWantedTag('sendrecv', tag);
      const sent = this.transmit('sendrecv', to, data, tag);
      const received = this.receiveValue(source, wanted, undefined);
      return sent === DONE ? received : Promise.all([received, sent]).then(([message]) => message);
    } catch (error) {
      return Promise.reject(error);
    }
  }

  probe(from?: unknown, tag: unknown = ANY): Promise<Probed | undefined> {
    try {
      const source = this.checkSource('probe', arguments.length > 0 ? from : ANY);
      const wanted = tag === ANY ? ANY_TAG : checkTag('probe', tag);
      if (source === null) return Promise.resolve(undefined);
      return this.post.probe(new Receive(this.group.context, source, wanted, probeReader, this));
    } catch (error) {
      return Promise.reject(error);
    }
  }

  private transmit(call: string, to: unknown, data: unknown, tag: unknown): Promise<void> {
    checkCaller(call, this.post);
    const checkedTag = checkTag(call, tag);
    if (to === null) return DONE;
    const peer = checkPeer(call, 'destination', to, this.size);
    const { members, contexts } = this.group.state;
    return this.post.send(members[peer], contexts[peer], checkedTag, 0, 0, data);
  }

  private receiveValue(source: number | null, tag: Tag, signal: AbortSignal | undefined): Promise<Received<never>> {
    if (source === null) return Promise.resolve({ ...fromNobody(tag), data: undefined as never });
    const { context } = this.group;
    const message = signal ? undefined : this.post.takeIfNext(context, source, tag);
    if (!message) return this.post.receive(new Receive(context, source, tag, valueReader, this), signal);
    const data = this.post.decode(message) as never;
    return Promise.resolve({ source: this.group.ranks[message.source], tag: message.tag, data });
  }

  /** Gives the source's rank in the job. */
  private checkSource(call: string, from: unknown): number | null {
    checkCaller(call, this.post);
    if (from === null) return null;
    return from === ANY ? ANY_SOURCE : this.group.state.members[checkPeer(call, 'source', from, this.size)];
  }

  private checkWantedTag(call: string, tag: unknown): Tag {
    const wanted = tag === ANY ? ANY_TAG : checkTag(call, tag);
    if (!this.post.hasHandler(this.group.context, wanted)) return wanted;
    throw new CommError(`${call}: messages with the tag ${show(tag)} go to their handler in "on", never to a receive.`);
  }
}

function fromNobody(tag: Tag): Pick<Received, 'source' | 'tag'> {
  return { source: null as never, tag: tag === ANY_TAG ? 0 : tag };
}
