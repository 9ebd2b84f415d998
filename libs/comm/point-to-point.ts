import { isTypedArray, type TypedArray } from '#libs/codec';
import type { Tag } from '#libs/contracts';
import type { Filled, PointToPointCalls, Probed, Received } from './api.ts';
import { ANY, checkCaller, checkPeer, checkTag } from './checks.ts';
import { CommError, show } from './errors.ts';
import type { Group } from './group.ts';
import { ANY_SOURCE, ANY_TAG, type Entry } from './match-queue.ts';
import type { Message } from './message.ts';
import { DONE, type Post } from './post.ts';
import { Receive, type Reader } from './receive.ts';

function describe(call: string, { source, tag }: Entry): string {
  return `${call}(from ${source === ANY_SOURCE ? 'ANY' : source}, tag ${tag === ANY_TAG ? 'ANY' : show(tag)})`;
}

const valueReader: Reader<Received, PointToPoint> = {
  role: 'program',
  read: (message, { group, post }) => ({
    source: group.ranks[message.source],
    tag: message.tag,
    data: post.decode(message),
  }),
  describe: (receive) => describe('recv', receive),
};

const probeReader: Reader<Probed | undefined, PointToPoint> = {
  role: 'probe',
  read: ({ source, tag, length }, { group }) => ({ source: group.ranks[source], tag, byteLength: length }),
  describe: (receive) => describe('probe', receive),
};

class FillingReader implements Reader<Filled, TypedArray> {
  readonly role = 'program';

  constructor(private readonly comm: PointToPoint) {}

  read({ source, tag, region, offset, byteLength }: Message, target: TypedArray): Filled {
    const { group, post } = this.comm;
    try {
      return { source: group.ranks[source], tag, length: post.codec.decodeInto(target, region, offset, byteLength) };
    } catch (error) {
      throw new CommError(
        `recvInto: the message from rank ${group.ranks[source]} does not fit: ${(error as Error).message}`,
      );
    }
  }

  describe(receive: Entry): string {
    return describe('recvInto', receive);
  }
}

/** What a receive from nobody reports as its tag. */
function tagFromNobody(tag: unknown): Tag {
  return tag === ANY || tag === undefined ? 0 : (tag as Tag);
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
      return this.receiveValue(
        this.pattern('recv', arguments.length > 0 ? from : ANY, tag, valueReader, this),
        tag,
        signal,
      );
    } catch (error) {
      return Promise.reject(error);
    }
  }

  recvInto(target: TypedArray, from?: unknown, tag: unknown = ANY): Promise<Filled> {
    try {
      if (!isTypedArray(target))
        throw new CommError(`recvInto: the buffer must be a typed array, but is ${show(target)}.`);
      const receive = this.pattern('recvInto', arguments.length > 1 ? from : ANY, tag, this.fillingReader, target);
      if (receive) return this.post.receive(receive);
      return Promise.resolve({ source: null as never, tag: tagFromNobody(tag), length: 0 });
    } catch (error) {
      return Promise.reject(error);
    }
  }

  sendrecv(to: unknown, data: unknown, from: unknown, tag: unknown = 0): Promise<Received<never>> {
    try {
      // Checked first, so that a bad source sends nothing.
      const receive = this.pattern('sendrecv', from, tag, valueReader, this);
      const sent = this.transmit('sendrecv', to, data, tag);
      const received = this.receiveValue(receive, tag, undefined);
      return sent === DONE ? received : Promise.all([received, sent]).then(([message]) => message);
    } catch (error) {
      return Promise.reject(error);
    }
  }

  probe(from?: unknown, tag: unknown = ANY): Promise<Probed | undefined> {
    try {
      const probe = this.pattern('probe', arguments.length > 0 ? from : ANY, tag, probeReader, this);
      return probe ? this.post.probe(probe) : Promise.resolve(undefined);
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
    // A probe reports an array's own size, which is what a buffer for it needs. -1 stands for the encoded size.
    const length = ArrayBuffer.isView(data) ? data.byteLength : -1;
    return this.post.send(members[peer], contexts[peer], checkedTag, 0, length, data);
  }

  private receiveValue(
    receive: Receive<Received, PointToPoint> | undefined,
    tag: unknown,
    signal: AbortSignal | undefined,
  ): Promise<Received<never>> {
    if (receive) return this.post.receive(receive, signal) as Promise<Received<never>>;
    return Promise.resolve({ source: null, tag: tagFromNobody(tag), data: undefined } as never);
  }

  /** Undefined when the source is nobody. */
  private pattern<Value, Argument>(
    call: string,
    from: unknown,
    tag: unknown,
    reader: Reader<Value, Argument>,
    argument: Argument,
  ): Receive<Value, Argument> | undefined {
    const { group, post } = this;
    checkCaller(call, post);
    const wantedTag = tag === ANY ? ANY_TAG : checkTag(call, tag);
    if (from === null) return undefined;
    if (post.hasHandler(group.context, wantedTag) && reader.role !== 'probe') {
      throw new CommError(
        `${call}: messages with the tag ${show(tag)} go to their handler in "on", never to a receive.`,
      );
    }
    const source = from === ANY ? ANY_SOURCE : group.state.members[checkPeer(call, 'source', from, this.size)];
    return new Receive(group.context, source, wantedTag, reader, argument);
  }
}
