// The first module of every bundle. There, `Math`, `Date`, `performance` and `globalThis` mean the members of
// `__wavemark`; see globals.ts. So this file too can reach the real ones only through `__wavemarkRealGlobal`.
import type { AmbientGlobal } from '#libs/contracts';

declare const __wavemarkRealGlobal: typeof globalThis & AmbientGlobal;

const RealDate = __wavemarkRealGlobal.Date;

function copyMembers<Target extends object>(target: Target, source: object, changes: object): Target {
  const descriptors = Object.getOwnPropertyDescriptors(source);
  for (const [name, value] of Object.entries(changes)) descriptors[name] = { ...descriptors[name], value };
  return Object.defineProperties(target, descriptors);
}

function makeMath(): object {
  return copyMembers({}, __wavemarkRealGlobal.Math, {
    random: (): number => __wavemarkRealGlobal.wavemarkAmbient.random(),
  });
}

function makeDate(): object {
  const now = (): number => __wavemarkRealGlobal.wavemarkAmbient.dateNow();
  function AmbientDate(...parts: unknown[]): unknown {
    if (new.target === undefined) return new RealDate(now()).toString();
    const subclass = new.target === AmbientDate ? RealDate : new.target;
    return Reflect.construct(RealDate, parts.length === 0 ? [now()] : parts, subclass);
  }
  // Libraries that compare or clone values recognise a date by `value.constructor === Date`.
  RealDate.prototype.constructor = AmbientDate;
  return copyMembers(AmbientDate, RealDate, { now });
}

function makePerformance(): object {
  const changes: Record<PropertyKey, unknown> = Object.create(null);
  changes.now = (): number => __wavemarkRealGlobal.wavemarkAmbient.performanceNow();
  return overlay(__wavemarkRealGlobal.performance, changes, (value, real): unknown =>
    // Its methods refuse any other receiver.
    typeof value === 'function' && value !== real.constructor ? value.bind(real) : value,
  );
}

/** A stand-in for `real` in which the members of `changes` hide the real ones, for reading and for writing. */
function overlay(real: object, changes: object, adapt: (value: unknown, real: object) => unknown): object {
  return new Proxy(real, {
    get: (_, key): unknown =>
      Object.hasOwn(changes, key) ? Reflect.get(changes, key) : adapt(Reflect.get(real, key), real),
    set: (_, key, value): boolean => Reflect.set(Object.hasOwn(changes, key) ? changes : real, key, value),
  });
}

export const __wavemark = { Math: makeMath(), Date: makeDate(), performance: makePerformance(), globalThis: {} };

// Libraries keep the global object in a variable, and take `Math` and `Date` from there.
__wavemark.globalThis = overlay(__wavemarkRealGlobal, __wavemark, (value, real): unknown =>
  value === real ? __wavemark.globalThis : value,
);
