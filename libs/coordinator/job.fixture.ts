import { Dispatcher } from './index.ts';

const image = { byteLength: 8, chunks: ['chunk'] };

export function restorePoint(wave, fields = {}) {
  const ranks = [0, 1].map(() => ({ image, log: null, outputCount: 0 }));
  return { wave, work: 10, ranks, releasedSince: [[], []], ...fields };
}

/** A two-rank job whose ranks and database the test plays. */
export class Job {
  nowMs = 0;
  actions = [];
  attempt = 0;

  constructor(options = {}) {
    this.dispatcher = new Dispatcher({
      size: 2,
      protocol: 'waves',
      every: 'off',
      lastAttempt: 0,
      lastWave: 0,
      ...options,
    });
  }

  /** Gives the actions that follow. */
  tell(event) {
    const actions = this.dispatcher.handle(event, this.nowMs);
    this.actions.push(...actions);
    this.attempt = actions.find(({ type }) => type === 'startAttempt')?.attempt ?? this.attempt;
    return actions;
  }

  report(rank, report) {
    return this.tell({ type: 'report', rank, attempt: this.attempt, report });
  }

  reportFromBoth(report) {
    return [0, 1].flatMap((rank) => this.report(rank, report));
  }

  start(from = 'start', replaying = false) {
    this.tell({ type: 'restoreFrom', from });
    this.reportFromBoth({ type: 'running', replaying });
    return this;
  }

  lose(rank = 1) {
    return this.tell({ type: 'rankLost', rank, attempt: this.attempt, reason: 'was killed' });
  }

  after(delayMs) {
    this.nowMs += delayMs;
    return this.tell({ type: 'tick' });
  }

  save(rank, fields = {}) {
    const sizes = { step: 1, work: 1, outputCount: 0, earlyMessages: 0, pauseMs: 1, stateBytes: 8 };
    return this.report(rank, {
      type: 'saved',
      wave: this.dispatcher.currentWave,
      markersTo: [],
      markersFrom: [],
      ...sizes,
      ...fields,
    });
  }

  store(rank) {
    return this.report(rank, { type: 'stored', wave: this.dispatcher.currentWave, image, log: null, storedBytes: 8 });
  }

  /** Takes the open wave, or a new one, as far as the request to commit it. */
  fillWave(fields = {}) {
    this.tell({ type: 'takeWave' });
    for (const rank of [0, 1]) this.save(rank, fields);
    for (const rank of [0, 1]) this.store(rank);
    return this.last('commitWave').commit;
  }

  commitWave(fields = {}) {
    const commit = this.fillWave(fields);
    this.tell({ type: 'committed', wave: commit.wave });
    this.tell({ type: 'tidied' });
    return commit;
  }

  still(rank, activity, fields = {}) {
    const rest = { round: null, framesSent: 0, framesArrived: 0, step: 3, detail: null, replayOutstanding: null };
    return this.report(rank, { type: 'still', activity, ...rest, ...fields });
  }

  /** Both ranks stand still, and say so again when asked. */
  standStill(activities, fields = [{}, {}]) {
    for (const rank of [0, 1]) this.still(rank, activities[rank], fields[rank]);
    const { round } = this.commands('rollCall').at(-1);
    for (const rank of [0, 1]) this.still(rank, activities[rank], { ...fields[rank], round });
  }

  last(type) {
    return this.actions.findLast((action) => action.type === type);
  }

  commands(type) {
    return this.actions
      .filter(({ command }) => command?.type === type)
      .map(({ rank, command }) => ({ rank, ...command }));
  }

  get outcome() {
    return this.last('end')?.outcome;
  }
}
