export const AWAKE = 0;
/** The owner blocks its thread. */
export const NAPPING = 1;
/** The owner waits in its event loop. */
export const SLEEPING = 2;

// The first 128 bytes are left for a header. Senders read the sleep word after every frame and the owner reads the
// count of senders on every poll, so each has its own pair of cache lines.
const SLEEP_WORD = 32;
const WAKE_WORD = 64;
const SENDER_COUNT_WORD = 96;
const FIRST_SENDER_WORD = 128;

export function mailboxBytes(size: number): number {
  return (FIRST_SENDER_WORD + size) * Int32Array.BYTES_PER_ELEMENT;
}

/**
 * The shared words through which senders announce their channels to one receiver and learn that it sleeps.
 * No wake-up is lost, because a sender publishes and then reads the state, and the owner sets it and then looks.
 */
export class Mailbox {
  private readonly words: Int32Array;

  constructor(buffer: ArrayBufferLike) {
    this.words = new Int32Array(buffer);
  }

  announce(sender: number): void {
    Atomics.store(this.words, FIRST_SENDER_WORD + sender, 1);
    Atomics.add(this.words, SENDER_COUNT_WORD, 1);
  }

  senderCount(): number {
    return Atomics.load(this.words, SENDER_COUNT_WORD);
  }

  /** Cheaper, and perhaps a moment out of date, which does no harm to a caller that is not about to sleep. */
  senderCountHint(): number {
    return this.words[SENDER_COUNT_WORD];
  }

  hasAnnounced(sender: number): boolean {
    return Atomics.load(this.words, FIRST_SENDER_WORD + sender) === 1;
  }

  state(): number {
    return Atomics.load(this.words, SLEEP_WORD);
  }

  setState(state: number): void {
    Atomics.store(this.words, SLEEP_WORD, state);
  }

  /** Marks the owner awake and returns its former state. Unless that is AWAKE, the caller must ring its bell. */
  rouse(): number {
    return this.state() === AWAKE ? AWAKE : Atomics.exchange(this.words, SLEEP_WORD, AWAKE);
  }

  requestWake(): void {
    Atomics.store(this.words, WAKE_WORD, 1);
  }

  wakeRequested(): boolean {
    return Atomics.load(this.words, WAKE_WORD) === 1;
  }

  clearWake(): void {
    Atomics.store(this.words, WAKE_WORD, 0);
  }

  /** Only for a mailbox in a SharedArrayBuffer, as is `notify`. */
  waitWhile(state: number, timeoutMs: number): void {
    Atomics.wait(this.words, SLEEP_WORD, state, timeoutMs);
  }

  notify(): void {
    Atomics.notify(this.words, SLEEP_WORD);
  }
}
