const Figure = { step: 0, stepping: 1, progress: 2, firstGauge: 3 } as const;
const Flag = { commandWaiting: 0, imagesSettled: 1 } as const;
const FLAG_BYTES = 8;
/** More than the runtime lets a rank have. */
const GAUGE_SLOTS = 128;

/** Memory that the Worker and the service thread share, so that neither has to wait for the other's event loop. */
export class Board {
  private readonly flags: Int32Array;
  private readonly figures: Float64Array;

  constructor(readonly buffer: SharedArrayBuffer) {
    this.flags = new Int32Array(buffer, 0, FLAG_BYTES / 4);
    this.figures = new Float64Array(buffer, FLAG_BYTES);
  }

  static create(): Board {
    const board = new Board(new SharedArrayBuffer(FLAG_BYTES + 8 * (Figure.firstGauge + GAUGE_SLOTS)));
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

  settleImage(): void {
    Atomics.add(this.flags, Flag.imagesSettled, 1);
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
