import type { Codec } from '#libs/codec';
import type { Tag } from '#libs/contracts';
import { Operation, type Completions } from './completions.ts';
import type { Link } from './link.ts';
import { ANY_SOURCE, ANY_TAG, MatchQueue, overlap, type Pattern } from './match-queue.ts';
import { isCollectiveContext, WORLD_CONTEXT, type Message } from './message.ts';
import type { Receive } from './receive.ts';

export const DONE = Promise.resolve();

/** In a journal, the choice of a receive that was aborted. Other choices are the rank that was matched. */
const ABORTED = -1;

/** One rank's matching of messages to receives, by MPI's rules. */
export class Post {
  /** Sees each collective's message first. False drops it. */
  screen: (message: Message) => boolean = () => true;
  /** Pending receives that a signal may still end. */
  abortableCount = 0;
  readonly forHandlers = new MatchQueue<Message>('messages');
  readonly unexpected = new MatchQueue<Message>('messages');
  readonly posted = new MatchQueue<Receive>('receives');

  constructor(
    readonly link: Link,
    readonly completions: Completions,
    readonly codec: Codec,
    private readonly handlerTags: ReadonlySet<Tag>,
  ) {}

  /** Every message that has arrived and is still to be consumed, each channel's in an order that keeps its meaning. */
  get unconsumed(): Message[] {
    return [...this.unexpected, ...this.forHandlers];
  }

  hasHandler(context: number, tag: Tag): boolean {
    return typeof tag === 'string' && context === WORLD_CONTEXT && this.handlerTags.has(tag);
  }

  decode({ region, offset, byteLength }: Message): unknown {
    return this.codec.decode(region, offset, byteLength);
  }

  send(peer: number, context: number, tag: Tag, signature: number, length: number, value: unknown): Promise<void> {
    const { completions, link } = this;
    if (link.transmit(peer, context, tag, signature, length, value)) {
      return completions.mayCompleteNow() ? DONE : completions.takeTurn();
    }
    const operation = new Operation<void>();
    completions.number(operation);
    link.awaitCredit(peer, () => completions.succeed(operation, undefined));
    return completions.promise(operation);
  }

  receive<Value, Argument>(typed: Receive<Value, Argument>, signal?: AbortSignal): Promise<Value> {
    const receive = typed as Receive;
    const { operation } = typed;
    this.completions.number(operation);
    receive.isChoice = receive.source === ANY_SOURCE || signal !== undefined;
    const choice = receive.isChoice ? this.completions.journal?.recallChoice(operation.id) : undefined;
    if (typeof choice === 'number' && choice !== ABORTED) {
      receive.source = choice;
      receive.isPinned = true;
      this.match(receive);
    } else {
      if (choice !== ABORTED && !signal?.aborted) this.match(receive);
      if (signal && operation.state === 'pending') this.abortOn(signal, receive);
    }
    return this.completions.promise(operation);
  }

  /**
   * The common case, at half the cost of a `Receive`: nothing else is waiting, and the next message is the one wanted.
   * The message that it gives has been consumed.
   */
  takeIfNext(context: number, source: number, tag: Tag): Message | undefined {
    if (this.posted.size > 0 || this.unexpected.size > 0 || !this.completions.mayCompleteNow()) return undefined;
    const message = this.link.expectMessage();
    if (!message) return undefined;
    if (overlap(message, { context, source, tag }) && !this.hasHandler(context, message.tag)) {
      this.link.onConsumed(message);
      return message;
    }
    this.arrive(message);
    return undefined;
  }

  /** Takes in one message. False when none is waiting. */
  pull(): boolean {
    const message = this.link.nextMessage();
    if (message) this.arrive(message);
    return message !== undefined;
  }

  probe<Value, Argument>(typed: Receive<Value | undefined, Argument>): Promise<Value | undefined> {
    const probe = typed as Receive;
    const { operation } = typed;
    // Before it is numbered: an arrival may stop the journal, which would then hold the probe without its outcome.
    while (this.pull());
    this.completions.number(operation);
    probe.isChoice = true;
    const choice = this.completions.journal?.recallChoice(operation.id);
    if (typeof choice === 'number') {
      // Posted like a receive, so that it sees the message before any receive that was posted after it.
      probe.source = choice;
      this.match(probe);
    } else {
      const message = choice === null ? undefined : this.unexpected.find(probe);
      if (message) {
        this.complete(probe, message);
      } else {
        this.link.onEmptyProbe();
        this.completions.succeed(operation, undefined);
      }
    }
    return this.completions.promiseLater(operation);
  }

  /** Takes a receive out of matching, if it is still there. */
  unpost(receive: Receive): void {
    if (receive.order !== -1) this.posted.remove(receive);
    receive.stopListening?.();
  }

  arrive(message: Message): void {
    if (isCollectiveContext(message.context) && !this.screen(message)) return this.link.onConsumed(message);
    message.forHandler = this.hasHandler(message.context, message.tag);
    if (!message.forHandler) {
      for (let receive = this.posted.find(message); receive; receive = this.posted.find(message)) {
        this.unpost(receive);
        this.complete(receive, message);
        if (receive.reader.role !== 'probe') return;
      }
    }
    message.keep();
    (message.forHandler ? this.forHandlers : this.unexpected).push(message);
  }

  /** The oldest message for a handler, from one rank or from any. */
  nextForHandler(source: number = ANY_SOURCE): Message | undefined {
    return this.forHandlers.find({ context: WORLD_CONTEXT, source, tag: ANY_TAG });
  }

  consumeForHandler(message: Message): unknown {
    this.forHandlers.remove(message);
    this.link.onConsumed(message);
    return this.decode(message);
  }

  discardAll(pattern: Pattern): void {
    for (let message = this.unexpected.find(pattern); message; message = this.unexpected.find(pattern)) {
      this.unexpected.remove(message);
      this.link.onConsumed(message);
    }
  }

  private match(receive: Receive): void {
    const message = this.unexpected.find(receive);
    if (message) {
      if (receive.reader.role !== 'probe') this.unexpected.remove(message);
      return this.complete(receive, message);
    }
    this.posted.push(receive);
    // Frames are taken only as far as needed, so most are decoded straight from the channel.
    while (receive.order !== -1) {
      const next = this.posted.size === 1 ? this.link.expectMessage() : this.link.nextMessage();
      if (!next) return;
      this.arrive(next);
    }
  }

  private complete({ operation, reader, argument, isChoice }: Receive, message: Message): void {
    if (isChoice) this.completions.journal?.noteChoice(operation.id, message.source);
    if (reader.role === 'probe') this.link.onProbed(message);
    else this.link.onConsumed(message);
    try {
      this.completions.succeed(operation, reader.read(message, argument));
    } catch (error) {
      this.completions.fail(operation, error);
    }
  }

  private abortOn(signal: AbortSignal, receive: Receive): void {
    const abort = (): void => {
      this.unpost(receive);
      this.completions.journal?.noteChoice(receive.operation.id, ABORTED);
      this.completions.fail(receive.operation, signal.reason);
    };
    if (signal.aborted) return abort();
    signal.addEventListener('abort', abort);
    this.abortableCount++;
    receive.stopListening = (): void => {
      signal.removeEventListener('abort', abort);
      this.abortableCount--;
      receive.stopListening = undefined;
    };
  }
}
