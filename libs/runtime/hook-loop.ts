import { ValueError, type Codec } from '#libs/codec';
import { show, type Message, type Messaging } from '#libs/comm';
import type { Program } from '#libs/sdk';
import type { ProgramAmbient } from './ambient.ts';
import type { Checkpointer } from './checkpointer.ts';
import { createContext, type HookContext } from './context.ts';
import { Failure } from './failure.ts';
import type { Host, SavedRank } from './host.ts';
import type { Activity } from './image.ts';
import type { Output } from './output.ts';
import type { Records } from './records.ts';
import type { Turns } from './turns.ts';

export interface HookLoopParts {
  readonly rank: number;
  readonly size: number;
  readonly program: Program;
  readonly args: object;
  readonly host: Host;
  readonly ambient: ProgramAmbient;
  readonly messaging: Messaging;
  readonly stateCodec: Codec;
  readonly checkpointer: Checkpointer;
  readonly records: Records;
  readonly output: Output;
  readonly turns: Turns;
  readonly readCommands: () => void;
}

interface Waiter {
  /** A word from the coordinator, a turn, calls that a hook did not await, or the end of the process. */
  readonly reason: 'hold' | 'turn' | 'calls' | 'exit';
  readonly ready: () => boolean;
  readonly resume: () => void;
}

/** A value that cannot be saved would be the same on another try. */
function withoutRetry<Value>(run: () => Value): Value {
  try {
    return run();
  } catch (error) {
    throw error instanceof ValueError ? new Failure('fatal', error.message) : error;
  }
}

function activityAfter(result: unknown): Activity {
  if (result === undefined) return 'stepping';
  if (result === 'idle' || result === 'done') return result;
  throw new Failure('fatal', `step returned ${show(result)}. It may return nothing, 'idle' or 'done'.`);
}

/** The program's main loop: it calls the hooks, one at a time, with a safe point between each two. */
export class HookLoop {
  state: object = undefined as never;
  halted = false;
  /** True from a restore until its replay has caught up. */
  restoring = false;
  waiter: Waiter | undefined = undefined;
  private context: HookContext = undefined as never;

  constructor(private readonly parts: HookLoopParts) {}

  get step(): number {
    return this.parts.turns.step;
  }

  /** Why the program may not communicate or emit right now. */
  get refusal(): string | undefined {
    if (this.parts.ambient.insideRecord) return 'inside record(), whose function a replay does not run';
    return this.parts.ambient.inHook ? undefined : 'after its hook has returned. Await everything that a hook starts';
  }

  async run(saved: SavedRank | null): Promise<void> {
    const { rank, size, program, args, host, ambient, messaging, checkpointer } = this.parts;
    ambient.startStream('setup');
    const resources: unknown = await program.setup?.(Object.freeze({ rank, size, args }));
    ambient.startStream('hooks');
    const { world, post } = messaging;
    this.context = createContext({ ...this.parts, comm: world.asComm, codec: post.codec, resources, rank: this });

    if (saved) this.restore(saved);
    else await this.init();
    this.restoring = checkpointer.replayOutstanding !== undefined;
    this.publishPosition();
    host.report({ type: 'running', replaying: this.restoring });

    await this.takeTurns();
    if (this.halted) return;
    await this.finish();
    await this.waitUntil('exit', () => false);
  }

  resumeIfReady(): boolean {
    const { waiter } = this;
    if (!waiter?.ready()) return false;
    this.waiter = undefined;
    waiter.resume();
    return true;
  }

  followReplay(): void {
    const { checkpointer, host } = this.parts;
    checkpointer.endReplayIfUsedUp();
    if (checkpointer.replayOutstanding !== undefined) return;
    this.restoring = false;
    host.report({ type: 'running', replaying: false });
  }

  private async init(): Promise<void> {
    const { program, stateCodec, turns } = this.parts;
    this.parts.ambient.inHook = true;
    const state: unknown = program.init ? await program.init(this.context) : {};
    if (!this.endHook('init')) await this.awaitCalls();
    if (typeof state !== 'object' || state === null) {
      throw new Failure(
        'fatal',
        `init returned ${show(state)}. It must return the state, an object such as { count: 0 }.`,
      );
    }
    withoutRetry(() => stateCodec.prepare(state, 'state'));
    this.state = state;
    if (!program.step) turns.activity = 'done';
  }

  private restore(saved: SavedRank): void {
    const { program, checkpointer, turns, output, ambient, messaging } = this.parts;
    const { state, counters } = withoutRetry(() => checkpointer.restore(saved));
    this.state = state;
    turns.step = counters.step;
    turns.work = counters.work;
    turns.activity = program.step ? counters.activity : 'done';
    output.count = counters.outputCount;
    ambient.stream.state.set(counters.random);
    messaging.counters = counters.messaging;
  }

  private async takeTurns(): Promise<void> {
    const { program, host, turns, checkpointer, messaging, readCommands } = this.parts;
    const { post } = messaging;
    const hasHandlers = program.on !== undefined;
    for (;;) {
      if (host.shouldYield()) await host.yield();
      // In this order, a host that warns the rank reads a position that is at most one step old.
      this.publishPosition();
      readCommands();
      if (hasHandlers || checkpointer.protocol.listening) while (post.pull());
      if (this.restoring) this.followReplay();
      if (this.halted) return;

      const turn = turns.next();
      if (turn === 'step') {
        turns.beginStep();
        this.parts.ambient.inHook = true;
        let result = program.step!(this.context);
        if (typeof result === 'object') result = await result;
        if (!this.endHook('step')) await this.awaitCalls();
        turns.endStep(activityAfter(result));
      } else if (typeof turn === 'object') {
        const result = this.callHandler(turn);
        if (typeof result === 'object') await (result as PromiseLike<unknown>);
        if (!this.endHook(turn.tag)) await this.awaitCalls();
        turns.endHandler();
      } else if (turn === 'save') {
        // An unhandled rejection from the last hook must come to light before its state can be saved.
        await host.yield();
        if (!this.halted && turns.next() === 'save') this.save();
      } else if (turn === 'diverged') {
        throw new Failure('diverged', 'the program does not take the turns and make the calls that its journal holds');
      } else if (turn === 'finish') {
        return;
      } else {
        await this.waitUntil(turn === 'hold' ? 'hold' : 'turn', () => turns.next() !== turn);
      }
    }
  }

  private callHandler(message: Message): unknown {
    const { program, turns, messaging } = this.parts;
    const { source, tag } = message;
    turns.beginHandler(message);
    const data = messaging.post.consumeForHandler(message);
    this.parts.ambient.inHook = true;
    return program.on![tag](this.context, { source, tag, data });
  }

  private save(): void {
    const { checkpointer, turns, output, ambient, messaging } = this.parts;
    const { step, work, activity } = turns;
    const random = ambient.stream.state;
    output.flush();
    const counters = { step, work, activity, outputCount: output.count, random, messaging: messaging.counters };
    withoutRetry(() => checkpointer.save(this.state, counters));
  }

  private async finish(): Promise<void> {
    const { rank, program, host, messaging } = this.parts;
    this.parts.ambient.inHook = true;
    const result = await program.finish?.(this.context);
    if (!this.endHook('finish')) await this.awaitCalls();
    if (rank !== 0 || result === undefined) return;
    host.report({ type: 'result', value: withoutRetry(() => messaging.post.codec.toJson(result, 'result')) });
  }

  /** False when sends or collectives that the hook did not await are still in progress. */
  private endHook(name: string | number): boolean {
    const { records, messaging } = this.parts;
    this.parts.ambient.inHook = false;
    records.endHook();
    const leftOver = messaging.endHook();
    if (leftOver !== undefined) throw new Failure('fatal', `The hook ${show(name)} returned with ${leftOver}.`);
    return messaging.settled;
  }

  private awaitCalls(): Promise<void> {
    return this.waitUntil('calls', () => this.parts.messaging.settled);
  }

  private waitUntil(reason: Waiter['reason'], ready: () => boolean): Promise<void> {
    return new Promise((resume) => {
      this.waiter = { reason, ready, resume };
      this.parts.host.drive();
    });
  }

  private publishPosition(): void {
    const { host, turns } = this.parts;
    host.publishPosition(turns.step, turns.activity === 'stepping');
  }
}
