import type { ProgramAmbient } from '#libs/runtime';

/**
 * Pools and loggers read the clock, or draw random numbers, in timers of their own. Those must not pass for the hook
 * that happens to be awaiting. So every interval, and every timeout that no hook set, runs as background.
 */
export function markBackgroundTimers(ambient: ProgramAmbient): void {
  for (const name of ['setInterval', 'setTimeout'] as const) {
    const marking = new Proxy(globalThis[name], {
      apply(set, self, [callback, ...rest]: unknown[]): unknown {
        function inBackground(this: unknown, ...args: unknown[]): void {
          ambient.runInBackground(() => Reflect.apply(callback as () => void, this, args));
        }
        const isBackground = typeof callback === 'function' && (name === 'setInterval' || !ambient.isReplayed);
        return Reflect.apply(set, self, [isBackground ? inBackground : callback, ...rest]);
      },
    });
    Object.assign(globalThis, { [name]: marking });
  }
}
