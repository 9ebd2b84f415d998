import type { Tag } from '#libs/contracts';
import { Operation } from './completions.ts';
import type { Entry, Pattern } from './match-queue.ts';
import { WORLD_CONTEXT, type Message } from './message.ts';

/** What a kind of call does with its message. One is shared by many receives, so that none needs a closure. */
export interface Reader<Value, Argument> {
  /** `program`: must not outlive its hook. `probe`: leaves the message in place. */
  readonly role: 'program' | 'probe' | 'collective';
  read(message: Message, argument: Argument): Value;
  /** The call, as a deadlock report shows it. */
  describe(pattern: Pattern, argument: Argument): string;
}

export class Receive<Value = unknown, Argument = unknown> implements Entry<Receive> {
  previous: Receive | undefined = undefined;
  next: Receive | undefined = undefined;
  order = -1;
  readonly operation = new Operation<Value>();
  /** Timing decides its outcome, so a journal must note it. */
  isChoice = false;
  /** A journal says which rank's message it got before, so that message is sure to come again. */
  isPinned = false;
  stopListening: (() => void) | undefined = undefined;

  constructor(
    readonly context: number,
    public source: number,
    readonly tag: Tag,
    readonly reader: Reader<Value, Argument>,
    readonly argument: Argument,
  ) {}

  describe(): string {
    const call = this.reader.describe(this, this.argument);
    return this.context > WORLD_CONTEXT + 1 ? `${call} on a split communicator (ranks are the job's own)` : call;
  }
}
