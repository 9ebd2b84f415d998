/** The globals that a bundle takes from its prelude. */
export const REPLACED_GLOBALS = ['Math', 'Date', 'performance', 'globalThis', 'global'];

/** How a bundle spells the prelude's stand-in for the global object. */
export const GLOBAL_STAND_IN = '__wavemark.globalThis';

/** esbuild's `define`, which leaves alone any variable that the user declared under one of these names. */
export function defineGlobals(): Record<string, string> {
  const define: Record<string, string> = {
    Math: '__wavemark.Math',
    Date: '__wavemark.Date',
    performance: '__wavemark.performance',
    globalThis: GLOBAL_STAND_IN,
    global: GLOBAL_STAND_IN,
    __wavemarkRealGlobal: 'globalThis',
    __dirname: 'import.meta.dirname',
    __filename: 'import.meta.filename',
  };
  for (const name of ['Math', 'Date', 'performance']) {
    define[`globalThis.${name}`] = define[`global.${name}`] = define[name];
  }
  // The longer match wins, so `Math.sqrt` stays exactly as it was written.
  for (const name of Object.getOwnPropertyNames(Math)) {
    if (name !== 'random') define[`Math.${name}`] = `Math.${name}`;
  }
  return define;
}
