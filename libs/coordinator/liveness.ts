const CHECK_EVERY_MS = 1000;
const SILENT_CHECKS = 9;
/** A new process may be one of hundreds that start at once. */
const SILENT_CHECKS_AT_START = 60;

/** Finds silent ranks. It counts checks rather than time, so a control plane that stood still blames nobody. */
export class Liveness {
  nextCheckAtMs = 0;
  private readonly checksLeft: number[];

  constructor(size: number) {
    this.checksLeft = Array.from({ length: size }, () => SILENT_CHECKS_AT_START);
  }

  heard(rank: number): void {
    this.checksLeft[rank] = SILENT_CHECKS;
  }

  replaced(rank: number): void {
    this.checksLeft[rank] = SILENT_CHECKS_AT_START;
  }

  /** The ranks that have been silent for too long. */
  check(nowMs: number): number[] {
    if (nowMs < this.nextCheckAtMs) return [];
    this.nextCheckAtMs = nowMs + CHECK_EVERY_MS;
    return [...this.checksLeft.keys()].filter((rank) => --this.checksLeft[rank] <= 0);
  }
}
