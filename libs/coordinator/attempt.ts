import type { Heartbeat, RankCommand } from '#libs/contracts';
import { OutputLedger } from './output-ledger.ts';
import { RollCall } from './roll-call.ts';
import type { Act, RestorePoint } from './types.ts';

export interface RankView {
  readonly status: 'starting' | 'replaying' | 'running' | 'finishing';
  readonly heartbeat: Heartbeat | null;
}

/** One run of the ranks, from the start or from a wave. */
export class Attempt {
  readonly ledger: OutputLedger;
  readonly rollCall: RollCall;
  readonly heartbeats = new Map<number, Heartbeat>();
  finishing = false;
  result = 'null';
  /** For each batch of output that has not been acknowledged, its rank. */
  readonly unacknowledgedOutput: number[] = [];
  private readonly addresses = new Map<number, string>();
  private readonly running = new Set<number>();
  private readonly caughtUp = new Set<number>();

  constructor(
    readonly number: number,
    readonly from: RestorePoint | null,
    private readonly size: number,
    private readonly act: Act,
  ) {
    this.ledger = new OutputLedger(size, from);
    this.rollCall = new RollCall(size, act);
    act({ type: 'startAttempt', attempt: number, from });
  }

  get allCaughtUp(): boolean {
    return this.caughtUp.size === this.size;
  }

  view(rank: number): RankView {
    const heartbeat = this.heartbeats.get(rank) ?? null;
    if (this.finishing) return { status: 'finishing', heartbeat };
    if (this.caughtUp.has(rank)) return { status: 'running', heartbeat };
    return { status: this.running.has(rank) ? 'replaying' : 'starting', heartbeat };
  }

  onListening(rank: number, address: string): void {
    if (this.addresses.set(rank, address).size < this.size) return;
    const addresses = Array.from({ length: this.size }, (_, each) => this.addresses.get(each)!);
    this.broadcast({ type: 'connect', addresses });
  }

  onRunning(rank: number, replaying: boolean): void {
    if (!replaying) this.caughtUp.add(rank);
    if (this.running.has(rank)) return;
    if (this.running.add(rank).size === this.size) this.act({ type: 'attemptRunning', attempt: this.number });
  }

  acknowledgeOutput(): void {
    for (const rank of this.unacknowledgedOutput.splice(0))
      this.act({ type: 'command', rank, command: { type: 'outputTaken' } });
  }

  announceFinish(): void {
    this.finishing = true;
    this.broadcast({ type: 'finish' });
  }

  private broadcast(command: RankCommand): void {
    for (let rank = 0; rank < this.size; rank++) this.act({ type: 'command', rank, command });
  }
}
