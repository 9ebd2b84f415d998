import type { Heartbeat, Rank } from '#libs/contracts';
import { Pace } from './pace.ts';
import type { SentTo } from './traffic.ts';

const SHORTEST_WINDOW_MS = 2000;
const WINDOW_MS = 10_000;
/** A window of a step or two would show a different rank waiting each time. */
const STEPS_IN_WINDOW = 3;
const LONGEST_WINDOW_MS = 300_000;

type Clocks = Pick<Heartbeat, 'elapsedMs' | 'waitingMs'>;

/** Where one rank is and what it last said. Its measures start afresh with each attempt. */
export class Seat {
  host: string | null = null;
  pid: number | null = null;
  heartbeat: Heartbeat | null = null;
  heardAtMs = 0;
  pace = new Pace();
  sentTo: SentTo = [];
  private sent = { sentMessages: 0, sentBytes: 0 };
  private window: Clocks[] = [];

  private get waitingShare(): number | null {
    const [first, last] = [this.window[0], this.window.at(-1)];
    if (!last || last.elapsedMs - first.elapsedMs < SHORTEST_WINDOW_MS) return null;
    return Math.min(1, Math.max(0, (last.waitingMs - first.waitingMs) / (last.elapsedMs - first.elapsedMs)));
  }

  beginAttempt(): void {
    this.pace = new Pace();
    this.window = [];
    this.noteTraffic([]);
  }

  /** Until the job is `running`, a rank's step may leap to that of its wave, and its waiting says nothing. */
  hear(heartbeat: Heartbeat, atMs: number, running: boolean): void {
    const { step, progress, elapsedMs, waitingMs, sentTo } = heartbeat;
    this.heartbeat = heartbeat;
    this.heardAtMs = atMs;
    if (sentTo) this.noteTraffic(sentTo);
    if (!running) return;
    this.pace.note({ atMs: elapsedMs, step, progress });
    this.window.push({ elapsedMs, waitingMs });
    const stepsMs = (1000 * STEPS_IN_WINDOW) / (this.pace.stepsPerSecond || Infinity);
    const startMs = elapsedMs - Math.min(LONGEST_WINDOW_MS, Math.max(WINDOW_MS, stepsMs));
    while (this.window[1]?.elapsedMs < startMs) this.window.shift();
  }

  describe(live: boolean, nowMs: number): Omit<Rank, 'rank' | 'status' | 'restores' | 'straggler'> {
    const { heartbeat } = this;
    const { elapsedMs = 0, waitingMs = 0 } = heartbeat ?? {};
    return {
      host: this.host,
      pid: live ? this.pid : null,
      step: heartbeat?.step ?? null,
      waitingFor: heartbeat?.waitingFor ?? null,
      progress: heartbeat?.progress ?? null,
      gauges: Object.fromEntries(heartbeat?.gauges ?? []),
      memoryBytes: heartbeat?.memoryBytes ?? null,
      stepsPerSecond: live ? this.pace.stepsPerSecond : null,
      computingMs: Math.round(Math.max(0, elapsedMs - waitingMs)),
      waitingMs: Math.round(waitingMs),
      waitingShare: live ? this.waitingShare : null,
      silentMs: live && heartbeat ? nowMs - this.heardAtMs : null,
      ...this.sent,
    };
  }

  private noteTraffic(sentTo: SentTo): void {
    const total = (field: number): number => sentTo.reduce((sum, sent): number => sum + sent[field], 0);
    this.sentTo = sentTo;
    this.sent = { sentMessages: total(1), sentBytes: total(2) };
  }
}
