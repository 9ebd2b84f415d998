import type { LoggedMessage, RankSnapshot, WarnStage, WarnState, WaveCommand, WaveReport } from '#libs/contracts';
import { chooseAim, type Position } from './aim.ts';
import type { Act, WaveCommit, WaveRecord } from './types.ts';

/** How long ranks are held for a rank that does not answer, and how long laggards chase a distant aim. */
const PATIENCE_MS = 1000;

type Report<Type extends WaveReport['type']> = Extract<WaveReport, { type: Type }>;

interface Participant {
  state: WarnState;
  position?: Position;
  saved?: Report<'saved'>;
  messages: readonly LoggedMessage[];
  snapshot?: RankSnapshot;
}

function unwarned(rank: number): Participant {
  const sizes = { pauseMs: 0, stateBytes: 0, storedBytes: 0, loggedMessages: 0, earlyMessages: 0 };
  return {
    state: { rank, stage: 'unwarned', reachedMs: {}, step: null, markersFrom: [], markersAwaited: [], ...sizes },
    messages: [],
  };
}

/** One wave from its warning until every rank's part of it is durable: the scheduler's side of rules 1, 2 and 7. */
export class OpenWave {
  /** When to stop waiting for the aim and let ranks save where they are. */
  deadlineMs = Infinity;
  private readonly ranks: Participant[];
  private aimed = false;
  private positionCount = 0;
  private savedCount = 0;
  private storedCount = 0;

  constructor(
    readonly record: WaveRecord,
    size: number,
    private readonly act: Act,
  ) {
    this.ranks = Array.from({ length: size }, (_, rank) => unwarned(rank));
    this.deadlineMs = record.openedAtMs + PATIENCE_MS;
    act({ type: 'recordWave', record });
    for (const { state } of this.ranks) act({ type: 'recordWarnState', wave: record.wave, state });
    this.broadcast({ type: 'warn', wave: record.wave });
  }

  get allSaved(): boolean {
    return this.savedCount === this.ranks.length;
  }

  get allStored(): boolean {
    return this.storedCount === this.ranks.length;
  }

  private get exact(): boolean {
    return this.ranks.every(({ state }) => state.earlyMessages === 0);
  }

  onReport(rank: number, report: Exclude<WaveReport, { type: 'waveFailed' }>, nowMs: number): void {
    const participant = this.ranks[rank];
    switch (report.type) {
      case 'warned':
        return this.onWarned(participant, report, nowMs);
      case 'saved':
        return this.onSaved(participant, report, nowMs);
      case 'markers':
        return this.update(participant, this.withMarkers(participant, report.markersFrom));
      case 'logged':
        participant.messages = report.messages;
        return this.advance(participant, 'storing', nowMs, {
          ...this.withMarkers(participant, report.markersFrom),
          loggedMessages: report.messages.length,
        });
      case 'stored':
        participant.snapshot = { image: report.image, log: report.log, outputCount: participant.saved!.outputCount };
        this.storedCount++;
        return this.advance(participant, 'done', nowMs, { storedBytes: report.storedBytes });
    }
  }

  tick(nowMs: number): void {
    if (nowMs >= this.deadlineMs) this.aim(0, Infinity, nowMs);
  }

  abandon(): void {
    this.broadcast({ type: 'abandon', wave: this.record.wave });
  }

  /** Valid once `allStored`. */
  toCommit(nowMs: number): Omit<WaveCommit, 'output'> {
    return {
      wave: this.record.wave,
      exact: this.exact,
      work: this.ranks.reduce((sum, { saved }) => sum + saved!.work, 0),
      durationMs: nowMs - this.record.openedAtMs,
      warnStates: this.ranks.map(({ state }) => state),
      ranks: this.ranks.map(({ snapshot }) => snapshot!),
      messages: this.ranks.flatMap(({ messages }) => messages),
    };
  }

  private onWarned(participant: Participant, position: Position, nowMs: number): void {
    participant.position = position;
    // A marker can warn a rank, and let it save, before the scheduler's own warning reaches it.
    if (!participant.saved) this.advance(participant, this.aimed ? 'saving' : 'warned', nowMs);
    if (++this.positionCount < this.ranks.length || this.aimed) return;
    const { step, distant } = chooseAim(this.ranks.map((rank) => rank.position!));
    this.aim(step, distant ? nowMs + PATIENCE_MS : Infinity, nowMs);
  }

  private aim(step: number, deadlineMs: number, nowMs: number): void {
    this.aimed = true;
    this.deadlineMs = deadlineMs;
    for (const participant of this.ranks) {
      if (participant.saved) continue;
      this.send(participant, { type: 'aim', wave: this.record.wave, step: participant.position?.stepping ? step : 0 });
      if (participant.state.stage === 'warned') this.advance(participant, 'saving', nowMs);
    }
  }

  private onSaved(participant: Participant, report: Report<'saved'>, nowMs: number): void {
    const { step, markersFrom, earlyMessages, pauseMs, stateBytes } = report;
    participant.saved = report;
    this.advance(participant, 'logging', nowMs, { step, markersFrom, earlyMessages, pauseMs, stateBytes });
    this.savedCount++;
    if (!this.allSaved) return;

    this.deadlineMs = Infinity;
    const senders = this.ranks.map((): number[] => []);
    this.ranks.forEach(({ saved }, sender) => saved!.markersTo.forEach((peer) => senders[peer].push(sender)));
    const { exact } = this;
    this.ranks.forEach((each, rank) => {
      this.send(each, { type: 'allSaved', wave: this.record.wave, exact, awaitMarkers: senders[rank] });
      this.update(each, this.withMarkers(each, each.state.markersFrom, senders[rank]));
    });
  }

  private withMarkers(
    { state }: Participant,
    markersFrom: number[],
    awaited: number[] = state.markersAwaited,
  ): Partial<WarnState> {
    const arrived = new Set(markersFrom);
    return { markersFrom, markersAwaited: awaited.filter((peer) => !arrived.has(peer)) };
  }

  private advance(participant: Participant, stage: WarnStage, nowMs: number, change: Partial<WarnState> = {}): void {
    const reachedMs = { ...participant.state.reachedMs, [stage]: nowMs - this.record.openedAtMs };
    this.update(participant, { ...change, stage, reachedMs });
  }

  private update(participant: Participant, change: Partial<WarnState>): void {
    participant.state = { ...participant.state, ...change };
    this.act({ type: 'recordWarnState', wave: this.record.wave, state: participant.state });
  }

  private send({ state }: Participant, command: WaveCommand): void {
    this.act({ type: 'command', rank: state.rank, command });
  }

  private broadcast(command: WaveCommand): void {
    for (const participant of this.ranks) this.send(participant, command);
  }
}
