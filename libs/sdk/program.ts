import type { Comm, Received, Untyped } from '#libs/comm';

/**
 * What `setup` is given. It cannot communicate.
 * @example setup: ({ rank, size, args }) => ({ rows: loadRows(args.file, rank, size) })
 */
export interface SetupContext<Args> {
  readonly rank: number;
  readonly size: number;
  readonly args: Readonly<Args>;
}

/**
 * What `init` is given.
 * @example init: async ({ comm }) => ({ total: await comm.allreduce(1, 'sum') })
 */
export interface InitContext<Args, Resources> {
  readonly comm: Comm;
  readonly args: Readonly<Args>;
  /** What `setup` returned. It is never saved, so leave it unchanged. */
  readonly resources: Resources;
  /** How many steps this rank has completed. */
  readonly step: number;
  /**
   * Adds a value to the job's output, exactly once. It is released when a wave covers it, or at the end.
   * @example emit({ step, residual });
   */
  readonly emit: (value: unknown) => void;
  /**
   * Runs something whose outcome may differ from run to run, and gives a copy of its value. A replay gets the same
   * value without running it, so it must not change `state`.
   * @example const page = await record(async () => (await fetch(url)).text());
   */
  readonly record: <Value>(run: () => Value | Promise<Value>) => Promise<Value>;
  /**
   * Says how much of this rank's work is done, from 0 to 1.
   * @example progress((step + 1) / args.steps);
   */
  readonly progress: (fraction: number) => void;
  /**
   * Publishes a figure to watch.
   * @example gauge('residual', residual);
   */
  readonly gauge: (name: string, value: number) => void;
}

/**
 * What `step`, handlers and `finish` are given.
 * @example const advance = ({ state }: Context<object, { time: number }>) => state.time++;
 */
export interface Context<Args, State, Resources = undefined> extends InitContext<Args, Resources> {
  /** All that a wave saves of this rank. Change its contents; it cannot be replaced. */
  readonly state: State;
}

/**
 * Nothing: step again. `'idle'`: not until a handler has run. `'done'`: never again.
 * @example return state.queue.length > 0 ? undefined : 'idle';
 */
export type StepResult = void | 'idle' | 'done';

/**
 * A program's hooks. All are optional and may be async, and no two run at once on a rank.
 * @example const program: Program = defineProgram({ finish: ({ comm }) => comm.size });
 */
export interface Program<Args = Untyped, State = Untyped, Resources = Untyped, Result = unknown> {
  /** Defaults for `--arg name=value`, which also give each argument its type. */
  args?: Args;
  /** Classes whose instances may be saved and sent. */
  classes?: readonly (abstract new (...args: never[]) => object)[];
  /** Runs at every start and restore. Returns `resources`: constant data and handles. */
  setup?(context: SetupContext<NoInfer<Args>>): Resources | Promise<Resources>;
  /** Runs once per job. Returns `state`. */
  init?(context: InitContext<NoInfer<Args>, NoInfer<Resources>>): State | Promise<State>;
  /** Runs again and again. */
  step?(context: NoInfer<Context<Args, State, Resources>>): StepResult | Promise<StepResult>;
  /** Handlers, by tag. Each runs between steps, for one message on the job's own `comm`. */
  on?: Record<string, (context: NoInfer<Context<Args, State, Resources>>, message: Received) => unknown>;
  /** Runs once every rank is idle or done and no handler has a message. Rank 0 returns the job's result. */
  finish?(context: NoInfer<Context<Args, State, Resources>>): Result | Promise<Result>;
}

/**
 * Declares a program, inferring the types of its `args`, `resources` and `state`.
 * @example
 * export default defineProgram({
 *   args: { rounds: 10 },
 *   init: () => ({ total: 0 }),
 *   async step({ comm, state, args, step }) {
 *     state.total += await comm.allreduce(comm.rank, 'sum');
 *     if (step + 1 === args.rounds) return 'done';
 *   },
 *   finish: ({ state }) => state.total,
 * });
 */
export function defineProgram<
  Args extends object = Record<never, never>,
  State extends object = Record<never, never>,
  Resources = undefined,
  Result = undefined,
>(program: Program<Args, State, Resources, Result>): Program<Args, State, Resources, Result> {
  return program;
}
