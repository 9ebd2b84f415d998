import type { Tag } from '#libs/contracts';
import type { Message } from './message.ts';

/** What communicators need from the runtime beneath them. Ranks here are the job's own. */
export interface Link {
  /** Why the program may not communicate right now, if it may not. */
  readonly refusal: string | undefined;
  /** Captures the value and sends it. False means that the sender should wait for credit. */
  transmit(peer: number, context: number, tag: Tag, signature: number, length: number, value: unknown): boolean;
  /** Follows a `transmit` that gave false. */
  awaitCredit(peer: number, resume: () => void): void;
  /** The next message to have arrived, if any. Read it, or `keep` it, before asking for another. */
  nextMessage(): Message | undefined;
  /** As `nextMessage`, for a caller with nothing else to wait for. It may look for a microsecond or two. */
  expectMessage(): Message | undefined;
  onConsumed(message: Message): void;
  onProbed(message: Message): void;
  /** What the program looks for may be behind what has arrived, so its senders must not be held up. */
  onEmptyProbe(): void;
  /** A fault that no call is left to throw. */
  failJob(reason: string): void;
}
