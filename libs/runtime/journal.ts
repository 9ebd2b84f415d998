import type { OperationJournal } from '#libs/comm';
import { appendToRuns, RunReader } from './runs.ts';

export const JOURNAL_LIMIT_MIB = 256;
const RUN_BYTES = 16;
const MAP_ENTRY_BYTES = 64;

/** A turn is a step, or else the rank whose message went to a handler. */
export const STEP_TURN = -1;

export interface RecordedOutcome {
  readonly threw: boolean;
  readonly encoded: Uint8Array;
}

/** Rule 6: every outcome that timing decided, from a rank's save until it learned that all had saved. */
export interface JournalEntries {
  /** Sends, receives, probes and records are numbered in the order of their calls. */
  operationCount: number;
  readonly completions: number[];
  readonly turns: number[];
  readonly clocks: number[];
  readonly choices: Map<number, number>;
  readonly records: Map<number, RecordedOutcome>;
}

/** A journal that is being written or followed. Both kinds take every note, so that callers need not tell them apart. */
export interface Journal extends OperationJournal {
  /** The turn that must come next, if any must. */
  readonly dueTurn: number | undefined;
  noteTurn(turn: number): void;
  /** Gives the reading that the program is to see. */
  readClock(actual: number): number;
  noteRecord(operation: number, outcome: RecordedOutcome): void;
  recallRecord(operation: number): RecordedOutcome | undefined;
}

export class Recording implements Journal {
  readonly due = undefined;
  readonly dueTurn = undefined;
  /** Gone once it has passed its limit, which matters only if the wave turns out not to be exact. */
  entries: JournalEntries | undefined = {
    operationCount: 0,
    completions: [],
    turns: [],
    clocks: [],
    choices: new Map(),
    records: new Map(),
  };
  private byteLength = 0;

  numberOperation(): number {
    return this.entries ? this.entries.operationCount++ : -1;
  }

  noteCompletion(operation: number): void {
    this.append('completions', operation, 1);
  }

  noteTurn(turn: number): void {
    this.append('turns', turn, 0);
  }

  readClock(actual: number): number {
    this.append('clocks', actual, 0);
    return actual;
  }

  noteChoice(operation: number, choice: number): void {
    this.entries?.choices.set(operation, choice);
    this.grow(MAP_ENTRY_BYTES);
  }

  noteRecord(operation: number, outcome: RecordedOutcome): void {
    this.entries?.records.set(operation, outcome);
    this.grow(MAP_ENTRY_BYTES + outcome.encoded.byteLength);
  }

  recallChoice(): undefined {}

  recallRecord(): undefined {}

  private append(kind: 'completions' | 'turns' | 'clocks', value: number, stride: 0 | 1): void {
    if (this.entries && appendToRuns(this.entries[kind], value, stride)) this.grow(RUN_BYTES);
  }

  private grow(byteLength: number): void {
    if ((this.byteLength += byteLength) > JOURNAL_LIMIT_MIB * 2 ** 20) this.entries = undefined;
  }
}

export class Replay implements Journal {
  private operationCount = 0;
  private readonly completions: RunReader;
  private readonly turns: RunReader;
  private readonly clocks: RunReader;

  constructor(private readonly entries: JournalEntries) {
    this.completions = new RunReader(entries.completions, 1);
    this.turns = new RunReader(entries.turns, 0);
    this.clocks = new RunReader(entries.clocks, 0);
  }

  get due(): number {
    return this.completions.next ?? -1;
  }

  get dueTurn(): number | undefined {
    return this.turns.next;
  }

  /** Clock readings that are left over do not count: they came after the last send, so no other rank saw their effect. */
  get usedUp(): boolean {
    return this.due < 0 && this.dueTurn === undefined && this.operationCount >= this.entries.operationCount;
  }

  numberOperation(): number {
    return this.operationCount++;
  }

  noteCompletion(): void {
    this.completions.take();
  }

  noteTurn(): void {
    this.turns.take();
  }

  readClock(actual: number): number {
    return this.clocks.take() ?? actual;
  }

  noteChoice(): void {}

  noteRecord(): void {}

  recallChoice(operation: number): number | null | undefined {
    return operation < this.entries.operationCount ? (this.entries.choices.get(operation) ?? null) : undefined;
  }

  recallRecord(operation: number): RecordedOutcome | undefined {
    return this.entries.records.get(operation);
  }
}
