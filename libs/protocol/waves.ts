import type { WaveCommand } from '#libs/contracts';
import type { ChannelState, Cut, Envelope, Protocol, ProtocolActions, SafePoint } from './protocol.ts';
import { SavedWave } from './saved-wave.ts';
import { hasJournalStopped, stampOf, waveOf } from './stamp.ts';
import { UnsavedWave } from './unsaved-wave.ts';

/** Non-blocking coordinated checkpoints. The rules that comments name are in docs/protocol.md. */
class Waves<Message extends Envelope> implements Protocol<Message> {
  stamp = stampOf(0, true);
  /** The highest wave that this rank has heard of. At most one of `unsaved` and `saved` describes it. */
  private known = 0;
  private unsaved: UnsavedWave<Message> | undefined;
  private saved: SavedWave<Message> | undefined;
  /** After a restore: by source and sequence, the digests of early messages that have not been sent again yet. */
  private readonly unconfirmed = new Map<string, string>();

  constructor(private readonly actions: ProtocolActions<Message>) {}

  get listening(): boolean {
    return this.unsaved !== undefined || this.saved !== undefined || this.unconfirmed.size > 0;
  }

  get outstanding(): string | undefined {
    const [first] = this.unconfirmed.keys();
    return first === undefined ? undefined : `${first} has not been sent again`;
  }

  onArrival(message: Message): boolean {
    const wave = waveOf(message.stamp);
    if (wave > this.known) this.warn(wave);
    if (this.unconfirmed.size > 0 && this.confirms(message)) return false;
    this.unsaved?.onArrival(message);
    if (this.saved) {
      // Rule 6: this message may follow from a choice that its sender did not journal.
      if (wave === this.known && hasJournalStopped(message.stamp)) this.stopJournal();
      this.saved.onArrival(message);
    }
    return true;
  }

  onMarker(source: number, wave: number): void {
    if (wave > this.known) this.warn(wave);
    if (wave < this.known) return;
    this.unsaved?.markersFrom.add(source);
    this.saved?.onMarker(source);
    this.dropClosedLog();
  }

  onDelivery(message: Message): void {
    this.unsaved?.onDelivery(message);
  }

  onProbe(message: Message): void {
    this.unsaved?.onProbe(message);
  }

  onCommand(command: WaveCommand): void {
    if (command.wave > this.known) this.warn(command.wave);
    if (command.wave < this.known) return;
    switch (command.type) {
      case 'warn':
        return;
      case 'aim':
        if (this.unsaved) this.unsaved.aim = command.step;
        return;
      case 'allSaved':
        this.stopJournal();
        this.saved?.onAllSaved(command.exact, command.awaitMarkers);
        return this.dropClosedLog();
      case 'abandon':
        return this.discard();
    }
  }

  /** Rule 9. */
  onFinish(): void {
    this.stopJournal();
    this.unsaved = undefined;
  }

  atSafePoint(point: SafePoint): 'go' | 'hold' | 'save' {
    return this.unsaved?.atSafePoint(point) ?? 'go';
  }

  /** Rule 3. */
  save(channels: ChannelState<Message>): ReturnType<Protocol<Message>['save']> {
    const { wave, markersFrom } = this.unsaved!;
    const cut = this.unsaved!.cut(channels);
    const markersTo = [...channels.peersSentTo];
    // Sent while still unsaved, so that the marker to this rank itself is remembered like any that came early.
    for (const peer of markersTo) this.actions.sendMarker(peer, wave);
    this.unsaved = undefined;
    this.saved = new SavedWave(wave, markersFrom, this.actions);
    this.stamp = stampOf(wave, false);
    this.actions.startJournal();
    return { cut, markersTo, markersFrom: [...markersFrom] };
  }

  /** Rule 8. */
  restore(cut: Cut<Message>, late: readonly Message[]): ReturnType<Protocol<Message>['restore']> {
    this.known = cut.wave;
    this.stamp = stampOf(cut.wave, true);
    for (const [source, sequence, digest] of cut.early) this.unconfirmed.set(nameOf(source, sequence), digest);
    const arrived = [...cut.received];
    for (const { source } of late) arrived[source]++;
    return { arrived, unconsumed: [...cut.messages, ...late] };
  }

  /** Rule 1. */
  private warn(wave: number): void {
    this.discard();
    this.known = wave;
    this.unsaved = new UnsavedWave(wave, this.actions);
  }

  private discard(): void {
    this.stopJournal();
    this.unsaved = this.saved = undefined;
    this.actions.discard();
  }

  private stopJournal(): void {
    if (hasJournalStopped(this.stamp)) return;
    this.stamp = stampOf(waveOf(this.stamp), true);
    this.actions.stopJournal();
  }

  private dropClosedLog(): void {
    if (this.saved?.closed) this.saved = undefined;
  }

  private confirms(message: Message): boolean {
    const name = nameOf(message.source, message.sequence);
    const digest = this.unconfirmed.get(name);
    if (digest === undefined) return false;
    if (digest === this.actions.digest(message)) this.unconfirmed.delete(name);
    else this.actions.diverge(`${name} differs from the one that was received before the save`);
    return true;
  }
}

function nameOf(source: number, sequence: number): string {
  return `message ${sequence} from rank ${source}`;
}

export function waves<Message extends Envelope>(actions: ProtocolActions<Message>): Protocol<Message> {
  return new Waves(actions);
}
