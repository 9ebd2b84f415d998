import type { Envelope, ProtocolActions } from './protocol.ts';
import { waveOf } from './stamp.ts';

const LOG_LIMIT_MIB = 1024;
const LOG_LIMIT_MESSAGES = 1_000_000;

/** A rank between its save and the last marker that it awaits: rules 4 and 7. */
export class SavedWave<Message extends Envelope> {
  /** True once the log has been handed over or given up. */
  closed = false;
  private readonly late: Message[] = [];
  private lateBytes = 0;
  /** Unknown until every rank has saved. */
  private awaited: Set<number> | undefined;
  private exact = false;

  constructor(
    readonly wave: number,
    private readonly markersFrom: Set<number>,
    private readonly actions: ProtocolActions<Message>,
  ) {}

  onArrival(message: Message): void {
    if (this.closed || waveOf(message.stamp) === this.wave) return;
    this.actions.keep(message);
    this.late.push(message);
    this.lateBytes += message.byteLength;
    if (this.late.length <= LOG_LIMIT_MESSAGES && this.lateBytes <= LOG_LIMIT_MIB * 2 ** 20) return;
    this.closed = true;
    const reason = `its message log passed the limit of ${LOG_LIMIT_MESSAGES} messages or ${LOG_LIMIT_MIB} MiB`;
    this.actions.report({ type: 'waveFailed', wave: this.wave, reason });
  }

  onMarker(source: number): void {
    this.markersFrom.add(source);
    this.awaited?.delete(source);
    this.closeIfComplete();
    if (!this.closed) this.actions.report({ type: 'markers', wave: this.wave, markersFrom: [...this.markersFrom] });
  }

  onAllSaved(exact: boolean, awaitMarkers: readonly number[]): void {
    this.exact = exact;
    this.awaited = new Set(awaitMarkers.filter((peer) => !this.markersFrom.has(peer)));
    this.closeIfComplete();
  }

  private closeIfComplete(): void {
    if (this.closed || this.awaited?.size !== 0) return;
    this.closed = true;
    const { wave, late, exact } = this;
    this.actions.storeLog({ wave, late, markersFrom: [...this.markersFrom], withJournal: !exact });
  }
}
