/** What a program's bundle sees in place of `Math.random` and the clocks. */
export interface Ambient {
  random(): number;
  dateNow(): number;
  performanceNow(): number;
}

/** The global through which a bundle finds its `Ambient`. It is set before the bundle is imported. */
export interface AmbientGlobal {
  wavemarkAmbient: Ambient;
}
