import { Codec } from '#libs/codec';
import { protocols } from '#libs/runtime';
import type { Program } from '#libs/sdk';
import { Chance, Crashes, Purpose, Simulation, type SimulationOptions } from '#libs/simulator';
import { onRank, withAmbientGlobals } from './ambient-globals.ts';
import { watchRealWorld } from './real-world.ts';

const MOST_RANKS = 4096;
const WAVES_PER_RUN = 10;

/**
 * How to run a program under test.
 * @example const options: SimulateOptions<{ rounds: number }> = { ranks: 4, args: { rounds: 3 }, crashes: 2, seed: 7 };
 */
export interface SimulateOptions<Args> {
  ranks: number;
  /** Merged over the program's defaults. */
  args?: Partial<Args>;
  /** Decides `Math.random`, as `--seed` does, and also every delay and crash. The default is 1. */
  seed?: number;
  /** How many times to kill a rank. The program then runs twice: first without crashes, to learn how long it is. */
  crashes?: number;
}

/**
 * What a simulated job gave.
 * @example const { result, output }: Simulated<number> = await simulate(pi, { ranks: 2 });
 */
export interface Simulated<Result> {
  /** What `finish` returned on rank 0. */
  result: Result;
  /** By rank, the values that it emitted. */
  output: unknown[][];
  /** How many crashes happened. It falls short only of more than three, in a program too short for waves between them. */
  crashes: number;
  /** How many waves were committed. */
  waves: number;
  /** By rank, how many frames it sent to other ranks since the last crash: messages, credit and markers. */
  framesSent: number[];
}

function checkCount(name: string, value: number, least: number, most: number): void {
  if (Number.isInteger(value) && value >= least && value <= most) return;
  throw new RangeError(`simulate: ${name} must be a whole number from ${least} to ${most}, but is ${String(value)}.`);
}

function mergeArgs(defaults: object = {}, given: object = {}): object {
  for (const [name, value] of Object.entries(given)) {
    if (!Object.hasOwn(defaults, name)) {
      const known = Object.keys(defaults).join(', ') || 'none';
      throw new TypeError(`simulate: the program has no argument "${name}". It has: ${known}.`);
    }
    const type = typeof (Reflect.get(defaults, name) ?? value);
    if (typeof value !== type)
      throw new TypeError(`simulate: "${name}" must be of type ${type}, but is of type ${typeof value}.`);
  }
  return { ...defaults, ...given };
}

async function runJob(simulation: Simulation, seed: number, beforeEvent?: () => void): Promise<string> {
  const outcome = await simulation.run(undefined, beforeEvent);
  if (outcome.status === 'succeeded') return outcome.result;
  throw new Error(
    `${outcome.status === 'failed' ? outcome.error : outcome.status}\nThe simulation's seed was ${seed}.`,
  );
}

/**
 * Runs a program on simulated ranks in this process, on the same runtime and protocol as a real job. It rejects with
 * the job's error if the job fails.
 * @example
 * const clean = await simulate(program, { ranks: 4 });
 * const crashed = await simulate(program, { ranks: 4, crashes: 2 });
 * assert.deepEqual(crashed.output, clean.output);
 */
export async function simulate<Args, State, Resources, Result>(
  program: Program<Args, State, Resources, Result>,
  options: SimulateOptions<NoInfer<Args>>,
): Promise<Simulated<Result>> {
  const { ranks, seed = 1, crashes: wanted = 0 } = options;
  checkCount('ranks', ranks, 1, MOST_RANKS);
  checkCount('seed', seed, 0, Number.MAX_SAFE_INTEGER);
  checkCount('crashes', wanted, 0, 1000);
  const codec = new Codec({ classes: program.classes });
  const job: SimulationOptions = {
    size: ranks,
    seed,
    args: codec.toJson(mergeArgs(program.args as object | undefined, options.args), 'args'),
    protocol: protocols.waves,
    every: 'off',
    eagerStillness: false,
    loadProgram: ({ ambient }) => onRank(program, ambient),
    awaitRealWorld: watchRealWorld(),
  };

  return withAmbientGlobals(async () => {
    let simulation = new Simulation(job);
    let result = await runJob(simulation, seed);
    let crashCount = 0;
    if (wanted > 0) {
      const chance = new Chance(seed, Purpose.faults);
      const { eventCount, world } = simulation;
      const due = Array.from({ length: wanted }, () => chance.fraction() * eventCount).sort((a, b) => a - b);
      simulation = new Simulation({ ...job, every: world.agenda.nowMs / (WAVES_PER_RUN + wanted) });
      const crashes = new Crashes(simulation, chance);
      result = await runJob(simulation, seed, () => {
        const isDue = simulation.finishing || simulation.eventCount >= due[crashes.count];
        if (crashes.count < wanted && isDue) crashes.tryOne();
      });
      crashCount = crashes.count;
    }
    return {
      result: codec.fromJson(result) as Result,
      output: simulation.ledger.output.map((values) => values.map((json) => codec.fromJson(json))),
      crashes: crashCount,
      framesSent: simulation.hosts.map(({ wire }) => wire.framesSent),
      waves: [...simulation.ledger.waves.values()].filter(({ commit }) => commit).length,
    };
  });
}
