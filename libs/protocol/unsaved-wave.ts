import type { ChannelState, Cut, EarlyMessage, Envelope, ProtocolActions, SafePoint } from './protocol.ts';
import { waveOf } from './stamp.ts';

/** A rank between its warning and its save: rules 2, 3 and 5. */
export class UnsavedWave<Message extends Envelope> {
  /** Unknown until the scheduler has heard from every rank. */
  aim: number | undefined;
  readonly markersFrom = new Set<number>();
  private readonly early: EarlyMessage[] = [];
  /** By source, the first message stamped with this wave, and the last such message that a probe reported. */
  private readonly firstAfterCut = new Map<number, number>();
  private readonly lastProbed = new Map<number, number>();

  constructor(
    readonly wave: number,
    private readonly actions: ProtocolActions<Message>,
  ) {}

  onArrival(message: Message): void {
    if (!this.isAfterCut(message) || this.firstAfterCut.has(message.source)) return;
    this.firstAfterCut.set(message.source, message.sequence);
  }

  onDelivery(message: Message): void {
    if (this.isAfterCut(message)) this.early.push([message.source, message.sequence, this.actions.digest(message)]);
  }

  onProbe(message: Message): void {
    if (!this.isAfterCut(message)) return;
    this.lastProbed.set(message.source, Math.max(message.sequence, this.lastProbed.get(message.source) ?? 0));
  }

  atSafePoint({ step, stepping, nextForHandler }: SafePoint): 'go' | 'hold' | 'save' {
    if (!stepping || (nextForHandler && this.isAfterCut(nextForHandler))) return 'save';
    // Once the wave cannot be exact, going on to the aim only makes the early set longer.
    if (this.early.length > 0 || this.lastProbed.size > 0) return 'save';
    if (this.aim === undefined) return 'hold';
    return step >= this.aim ? 'save' : 'go';
  }

  cut({ arrived, unconsumed }: ChannelState<Message>): Cut<Message> {
    const messages: Message[] = [];
    for (const message of unconsumed) {
      if (this.isAfterCut(message)) {
        // A probed message must be there after a restore, and so must those before it, or it would overtake them.
        if (message.forHandler || message.sequence > (this.lastProbed.get(message.source) ?? -1)) continue;
        this.onDelivery(message);
      }
      messages.push(message);
    }
    const received = arrived.map((count, source) => this.firstAfterCut.get(source) ?? count);
    return { wave: this.wave, received, messages, early: this.early };
  }

  private isAfterCut({ stamp }: Envelope): boolean {
    return waveOf(stamp) === this.wave;
  }
}
