import { HttpException, HttpStatus } from '@nestjs/common';

const MOST_CALLERS = 10_000;

export class TooManyRequests extends HttpException {
  constructor(message: string) {
    super(message, HttpStatus.TOO_MANY_REQUESTS);
  }
}

/** A token bucket for each caller. */
export class Allowance {
  /** When each caller's bucket will be full again, the least recent caller first. */
  private readonly fullAtMs = new Map<string, number>();

  constructor(
    private readonly perSecond: number,
    private readonly burst: number,
  ) {}

  /** Throws when the caller has used up its allowance. */
  spend(caller: string): void {
    const nowMs = performance.now();
    const fullAtMs = Math.max(nowMs, this.fullAtMs.get(caller) ?? 0) + 1000 / this.perSecond;
    if (fullAtMs - nowMs > (1000 * this.burst) / this.perSecond) {
      throw new TooManyRequests(`More than ${this.perSecond} such requests a second came from this address.`);
    }
    this.fullAtMs.delete(caller);
    this.fullAtMs.set(caller, fullAtMs);
    if (this.fullAtMs.size > MOST_CALLERS) this.fullAtMs.delete(this.fullAtMs.keys().next().value!);
  }
}
