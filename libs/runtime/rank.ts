import { Codec } from '#libs/codec';
import { Completions, Messaging, Post, type Message } from '#libs/comm';
import type { RuntimeCommand, Stillness } from '#libs/contracts';
import type { Protocol, ProtocolFactory } from '#libs/protocol';
import type { Program } from '#libs/sdk';
import type { ProgramAmbient } from './ambient.ts';
import { Channels, type ChannelOwner } from './channels.ts';
import { Checkpointer } from './checkpointer.ts';
import { Failure } from './failure.ts';
import { HookLoop } from './hook-loop.ts';
import type { Host, PollResult, SavedRank } from './host.ts';
import { Output } from './output.ts';
import { Records } from './records.ts';
import { Turns } from './turns.ts';

export interface RankOptions {
  readonly rank: number;
  readonly size: number;
  readonly program: Program;
  /** In the codec's JSON spelling. */
  readonly args: string;
  readonly protocol: ProtocolFactory;
  readonly ambient: ProgramAmbient;
  readonly host: Host;
}

/** How often a loop that only reads the clock looks for the command that would stop its journal. */
const CLOCK_READS_PER_CHECK = 256;

/** No wave saves the arguments, so a change to them would be lost at a restore. */
function freezeDeeply(args: object): object {
  const found = new Set([args]);
  for (const each of found) {
    if (ArrayBuffer.isView(each)) continue;
    for (const member of Object.values(Object.freeze(each)))
      if (typeof member === 'object' && member) found.add(member as object);
  }
  return args;
}

/** One rank for one attempt. It puts the parts together, and lets its host move them on by polling. */
export class Rank implements ChannelOwner {
  readonly protocol: Protocol<Message>;
  private readonly host: Host;
  private readonly completions: Completions;
  private readonly channels: Channels;
  private readonly post: Post;
  private readonly messaging: Messaging;
  private readonly checkpointer: Checkpointer;
  private readonly records: Records;
  private readonly output: Output;
  private readonly turns: Turns;
  private readonly loop: HookLoop;
  private unansweredRound: number | null = null;
  private lastStillness = '';
  private clockReads = 0;

  constructor(options: RankOptions) {
    const { rank, size, program, host, ambient } = options;
    const { classes } = program;
    const codec = new Codec({ classes });
    this.host = host;
    this.completions = new Completions(host);
    this.channels = new Channels(rank, size, host, codec, this);
    this.post = new Post(this.channels, this.completions, codec, new Set(Object.keys(program.on ?? {})));
    this.messaging = new Messaging(this.post, rank, size);
    const { channels, post, messaging } = this;
    const stateCodec = new Codec({ classes, extensions: [messaging.extension] });
    const fail = (failure: Failure): void => this.fail(failure);
    this.checkpointer = new Checkpointer(options.protocol, { rank, host, channels, post, stateCodec, fail });
    this.protocol = this.checkpointer.protocol;
    this.records = new Records(this.completions, codec, ambient, () => this.checkpointer.journal);
    this.output = new Output(host);
    this.turns = new Turns(post, this.checkpointer, this.output);
    const { checkpointer, records, output, turns } = this;
    const readCommands = (): void => this.readCommands();
    this.loop = new HookLoop({
      ...options,
      args: freezeDeeply(codec.fromJson(options.args) as object),
      messaging,
      stateCodec,
      checkpointer,
      records,
      output,
      turns,
      readCommands,
    });
    ambient.filterClock = (actual): number => this.filterClock(actual);
  }

  get refusal(): string | undefined {
    return this.loop.refusal;
  }

  /** The calls that the program is waiting in. */
  get waitingFor(): string | null {
    return this.messaging.describeWaits() ?? this.channels.describeBackPressure();
  }

  /** True when the program, having run as far as it can, waits for nothing that another rank could bring. */
  get waitsOnlyOutside(): boolean {
    return this.inProgram && this.completions.outstanding === this.records.awaitedCount;
  }

  /** False while the rank waits between hooks, and once it has failed. */
  get inProgram(): boolean {
    return !this.loop.halted && !this.loop.waiter;
  }

  /** Runs the program, from the start or from a wave. Every failure becomes a report. */
  start(saved: SavedRank | null): void {
    this.loop.run(saved).catch((error: unknown) => this.fail(error));
  }

  deliver(message: Message): void {
    this.post.arrive(message);
  }

  /** Ends the attempt. Anything but a `Failure` is taken for the program's own exception. */
  fail(error: unknown): void {
    if (this.loop.halted) return;
    this.loop.halted = true;
    const { step, work } = this.turns;
    const { kind, message } = error instanceof Failure ? error : new Failure('threw', this.host.describeError(error));
    this.host.report({ type: 'failed', kind, step, work, message });
  }

  /** Call only when the program has run as far as it can. */
  poll(): PollResult {
    const { completions, loop } = this;
    if (loop.halted) return 'free';
    const settledBefore = completions.settledCount;
    this.readCommands();
    for (let more = true; more;) {
      more = this.post.pull();
      if (loop.restoring) loop.followReplay();
      if (completions.settledCount !== settledBefore || completions.settleNext() || loop.resumeIfReady())
        return 'resumed';
      if (!loop.waiter && completions.outstanding === 0 && !this.protocol.listening) return 'free';
    }

    if (this.blocked) this.channels.onBlocked();
    const waits = loop.waiter !== undefined || completions.outstanding > 0;
    return waits && this.records.awaitedCount === 0 ? 'blocked' : 'listening';
  }

  /** Call it every tenth of a second while polls resume nothing. True asks for another poll. */
  onLongWait(): boolean {
    if (!this.blocked || !this.channels.mayRelent) return false;
    this.channels.allowance.onLongWait(this.completions.settledCount + this.turns.work);
    return true;
  }

  /**
   * Tells the dispatcher if only a message can move this rank. Call it after a poll that resumed nothing.
   * `stuck` says that the program has no timer or I/O of its own pending.
   */
  reportIfStill(stuck: boolean): void {
    const activity = this.stillActivity(stuck);
    if (!activity) return;
    const { framesSent, framesArrived } = this.channels;
    const summary = `${activity} ${framesSent} ${framesArrived}`;
    const round = this.unansweredRound;
    if (summary === this.lastStillness && round === null) return;
    this.lastStillness = summary;
    this.unansweredRound = null;
    this.output.flush();
    this.host.report({
      type: 'still',
      round,
      activity,
      framesSent,
      framesArrived,
      step: this.turns.step,
      detail: activity === 'finished' ? this.messaging.describeUnreceived() : this.waitingFor,
      replayOutstanding: this.checkpointer.replayOutstanding ?? null,
    });
  }

  /** Records wait for the outside world, and a rank that is held is about to go on. */
  private get blocked(): boolean {
    const { waiter } = this.loop;
    return (
      this.completions.outstanding > this.records.awaitedCount || (waiter !== undefined && waiter.reason !== 'hold')
    );
  }

  private stillActivity(stuck: boolean): Stillness['activity'] | undefined {
    const { waiter, halted } = this.loop;
    if (halted || waiter?.reason === 'hold' || (this.blocked && this.channels.mayRelent)) return undefined;
    if (waiter?.reason === 'turn') return 'passive';
    if (waiter?.reason === 'exit') return 'finished';
    // The timer of `AbortSignal.timeout` does not count as pending, so a receive with a signal may yet end.
    if (!stuck || this.post.abortableCount > 0) return undefined;
    if (this.completions.outstanding > this.records.awaitedCount) return 'waiting';
    this.fail(new Failure('fatal', 'A hook awaits a promise that nothing will settle.'));
    return undefined;
  }

  private readCommands(): void {
    for (let command = this.host.nextCommand(); command; command = this.host.nextCommand()) this.onCommand(command);
  }

  private onCommand(command: RuntimeCommand): void {
    switch (command.type) {
      case 'outputTaken':
        return this.output.onTaken();
      case 'rollCall':
        this.unansweredRound = command.round;
        return;
      case 'finish':
        this.turns.finishAnnounced = true;
        return this.protocol.onFinish();
      default:
        return this.protocol.onCommand(command);
    }
  }

  private filterClock(actual: number): number {
    if (!this.checkpointer.journal) return actual;
    if (++this.clockReads % CLOCK_READS_PER_CHECK === 0) this.readCommands();
    return this.checkpointer.journal?.readClock(actual) ?? actual;
  }
}
