import { AsyncLocalStorage } from 'node:async_hooks';
import type { Ambient } from '#libs/contracts';
import type { Program } from '#libs/sdk';

/** The rank whose hook led to the code that is running. Other code keeps the real clocks and random numbers. */
const currentRank = new AsyncLocalStorage<Ambient>();
let simulationCount = 0;
let restoreGlobals: () => void;

function replaceGlobals(): () => void {
  const { random } = Math;
  const RealDate = Date;
  const performanceNow = performance.now.bind(performance);
  const dateNow = (): number => currentRank.getStore()?.dateNow() ?? RealDate.now();
  Math.random = (): number => currentRank.getStore()?.random() ?? random();
  performance.now = (): number => currentRank.getStore()?.performanceNow() ?? performanceNow();
  globalThis.Date = new Proxy(RealDate, {
    construct: (_, parts, subclass): object =>
      Reflect.construct(RealDate, parts.length > 0 ? parts : [dateNow()], subclass) as object,
    get: (_, name): unknown => (name === 'now' ? dateNow : Reflect.get(RealDate, name)),
  });
  return (): void => {
    Math.random = random;
    performance.now = performanceNow;
    globalThis.Date = RealDate;
  };
}

/** A program under test is not bundled, so the globals themselves have to stand in for as long as `run` takes. */
export async function withAmbientGlobals<Value>(run: () => Promise<Value>): Promise<Value> {
  if (simulationCount++ === 0) restoreGlobals = replaceGlobals();
  try {
    return await run();
  } finally {
    if (--simulationCount === 0) restoreGlobals();
  }
}

function bindHooks<Hooks extends object>(hooks: Hooks, ambient: Ambient): Hooks {
  const entries = Object.entries(hooks).map(([name, member]: [string, unknown]) => [
    name,
    typeof member === 'function'
      ? (...args: unknown[]): unknown => currentRank.run(ambient, () => member.apply(hooks, args))
      : member,
  ]);
  return Object.fromEntries(entries) as Hooks;
}

/** The program as one rank runs it. */
export function onRank(program: Program, ambient: Ambient): Program {
  return { ...bindHooks(program, ambient), on: program.on && bindHooks(program.on, ambient) };
}
