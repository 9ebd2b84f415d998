import type { Ambient, RuntimeCommand, RankReport, Region, Wire } from '#libs/contracts';

/**
 * What a poll found. `resumed`: program code is runnable, so poll again once it has run. `blocked`: the program waits
 * for other ranks. `listening`: it does not, but arrivals still matter. `free`: no poll is needed until `drive`.
 */
export type PollResult = 'resumed' | 'blocked' | 'listening' | 'free';

/** Where a rank's part of a wave goes. The host reports `stored` once the image and the log are both durable. */
export interface WaveStore {
  /** Memory for the next image. Nothing is reading it. */
  imageRegion(byteLength: number): Region;
  storeImage(wave: number, byteLength: number): void;
  storeLog(wave: number, log: Uint8Array | null): void;
  discard(): void;
}

/** The world around one rank: a daemon's Worker, or the simulator. */
export interface Host {
  readonly wire: Wire;
  readonly store: WaveStore;
  /** The runtime counts here what it sends: for each peer, messages and then bytes. */
  readonly traffic: Float64Array;
  /** True when other ranks run at the same time as this one, so that an answer may come within a microsecond. */
  readonly hasOwnCore: boolean;
  /** The real clocks and random numbers. */
  readonly outside: Ambient;

  nextCommand(): RuntimeCommand | undefined;
  report(report: RankReport): void;
  /** Where the rank is. The host answers a warning from it, so that a long step holds nobody up. */
  publishPosition(step: number, stepping: boolean): void;
  publishProgress(fraction: number): void;
  publishGauge(name: string, value: number): void;
  /** The error as its user should read it. */
  describeError(error: unknown): string;

  /** Asks for `Rank.poll` to be called once the program has run as far as it can. */
  drive(): void;
  /** True when timers and I/O are due a turn. */
  shouldYield(): boolean;
  yield(): Promise<void>;
}

/** The bytes that a wave holds for one rank. */
export interface SavedRank {
  readonly image: Region;
  readonly imageBytes: number;
  readonly log: Uint8Array | null;
}
