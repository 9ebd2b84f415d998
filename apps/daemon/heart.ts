import type { Heartbeat, RankReport } from '#libs/contracts';
import type { Board } from './board.ts';

const BEAT_EVERY_MS = 250;
/** Traffic grows with the number of peers, so it is sent less often. */
const BEATS_PER_TRAFFIC = 4;

/** Tells the control plane that the rank lives, and what the board says of it. */
export class Heart {
  /** By slot on the board. */
  readonly gaugeNames: string[] = [];
  waitingFor: string | null = null;
  private readonly startedAtMs = performance.now();
  private readonly timer = setInterval(() => this.beat(++this.beats % BEATS_PER_TRAFFIC === 0), BEAT_EVERY_MS);
  private beats = 0;

  constructor(
    private readonly board: Board,
    private readonly report: (report: RankReport) => void,
  ) {}

  stop(): void {
    clearInterval(this.timer);
  }

  beat(withTraffic: boolean = true): void {
    const { board } = this;
    const nowMs = performance.now();
    const gauges = this.gaugeNames.map((name, slot): [string, number] => [name, board.gauge(slot)]);
    this.report({
      type: 'heartbeat',
      step: board.position.step,
      progress: Number.isNaN(board.progress) ? null : board.progress,
      // JSON has no spelling for the others.
      gauges: gauges.filter(([, value]) => Number.isFinite(value)),
      waitingFor: this.waitingFor,
      memoryBytes: process.memoryUsage.rss(),
      elapsedMs: nowMs - this.startedAtMs,
      waitingMs: board.waitingMs(nowMs),
      sentTo: withTraffic ? this.traffic() : null,
    });
  }

  private traffic(): Heartbeat['sentTo'] {
    const { traffic } = this.board;
    const sentTo: Heartbeat['sentTo'] = [];
    for (let at = 0; at < traffic.length; at += 2)
      if (traffic[at] > 0) sentTo.push([at / 2, traffic[at], traffic[at + 1]]);
    return sentTo;
  }
}
