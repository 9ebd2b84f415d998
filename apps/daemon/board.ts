const Figure = { step: 0, stepping: 1, progress: 2, waitedMs: 3, waitingSinceMs: 4, firstGauge: 5 } as const;
const Flag = { commandWaiting: 0, imagesSettled: 1, childProcess: 2 } as const;
const FLAG_BYTES = 16;
/** More than the runtime lets a rank have. */
const GAUGE_SLOTS = 128;
const TRAFFIC_AT = FLAG_BYTES + 8 * (Figure.firstGauge + GAUGE_SLOTS);

/** Memory that the Worker and the service thread share, so that neither has to wait for the other's event loop. */
export class Board {
  /** For each peer, the messages and then the bytes sent to it. */
  readonly traffic: Float64Array;
  private readonly flags: Int32Array;
  private readonly figures: Float64Array;

  constructor(readonly buffer: SharedArrayBuffer) {
    this.flags = new Int32Array(buffer, 0, FLAG_BYTES / 4);
    this.figures = new Float64Array(buffer, FLAG_BYTES);
    this.traffic = new Float64Array(buffer, TRAFFIC_AT);
  }

  static create(size: number): Board {
    const board = new Board(new SharedArrayBuffer(TRAFFIC_AT + 16 * size));
    board.progress = NaN;
    return board;
  }

  get position(): { step: number; stepping: boolean } {
    return { step: this.figures[Figure.step], stepping: this.figures[Figure.stepping] === 1 };
  }

  setPosition(step: number, stepping: boolean): void {
    this.figures[Figure.step] = step;
    this.figures[Figure.stepping] = stepping ? 1 : 0;
  }

  /** NaN until the program reports any. */
  get progress(): number {
    return this.figures[Figure.progress];
  }

  set progress(fraction: number) {
    this.figures[Figure.progress] = fraction;
  }

  /** How many of the Worker's images the service thread has finished reading. */
  get imagesSettled(): number {
    return Atomics.load(this.flags, Flag.imagesSettled);
  }

  get hadChildProcess(): boolean {
    return Atomics.load(this.flags, Flag.childProcess) === 1;
  }

  noteChildProcess(): void {
    Atomics.store(this.flags, Flag.childProcess, 1);
  }

  settleImage(): void {
    Atomics.add(this.flags, Flag.imagesSettled, 1);
  }

  /** Times are readings of `performance.now`, which has one origin for all of a process's threads. */
  waitingMs(nowMs: number): number {
    const sinceMs = this.figures[Figure.waitingSinceMs];
    return this.figures[Figure.waitedMs] + (sinceMs > 0 ? Math.max(0, nowMs - sinceMs) : 0);
  }

  beginWait(nowMs: number): void {
    this.figures[Figure.waitingSinceMs] ||= nowMs;
  }

  endWait(nowMs: number): void {
    const waitedMs = this.waitingMs(nowMs);
    this.figures[Figure.waitingSinceMs] = 0;
    this.figures[Figure.waitedMs] = waitedMs;
  }

  gauge(slot: number): number {
    return this.figures[Figure.firstGauge + slot];
  }

  setGauge(slot: number, value: number): void {
    this.figures[Figure.firstGauge + slot] = value;
  }

  raiseCommandFlag(): void {
    Atomics.store(this.flags, Flag.commandWaiting, 1);
  }

  /** An exchange rather than a load, because it also orders the position that was stored just before. */
  takeCommandFlag(): boolean {
    return Atomics.exchange(this.flags, Flag.commandWaiting, 0) === 1;
  }
}
