import { CommError } from './errors.ts';
import { Fifo } from './fifo.ts';

/** The part of a journal that concerns operations. It is either being written or being followed. */
export interface OperationJournal {
  numberOperation(): number;
  /** The operation that must complete next: any if undefined, and none yet if negative. */
  readonly due: number | undefined;
  noteCompletion(operation: number): void;
  noteChoice(operation: number, choice: number): void;
  /** Null when the operation was made, but had no outcome to note, before the journal stopped. */
  recallChoice(operation: number): number | null | undefined;
}

/** A call whose promise may have to wait: for its outcome, and then for its turn. */
export class Operation<Value = unknown> {
  /** Its number in the journal, or -1. */
  id = -1;
  state: 'pending' | 'succeeded' | 'failed' = 'pending';
  outcome: unknown = undefined;
  /** Present from the moment the program holds a promise until that promise is settled. */
  resolve: ((value: Value | Promise<Value>) => void) | undefined = undefined;
}

/** An error that arose away from the caller gets its stack here, where V8 can see who awaits it. */
async function throwAtCaller(error: unknown): Promise<never> {
  if (error instanceof CommError) {
    // Two ticks, because the operation's promise adopts this one a tick after `resolve`.
    await Promise.resolve().then();
    Error.captureStackTrace(error);
  }
  throw error;
}

/** Calls that complete at once never reach the event loop, so now and then one looks whether timers are due a turn. */
const CALLS_PER_YIELD_CHECK = 16;

export interface Pacer {
  /** There is something new to wait for or to settle. */
  drive(): void;
  shouldYield(): boolean;
}

/**
 * Settles the program's promises. Normally each settles as soon as it can. Under a journal they settle one at a
 * time, each after the program has run as far as it can, so that their order alone decides what the program does.
 */
export class Completions {
  journal: OperationJournal | undefined = undefined;
  /** Promises that the program holds and that have not been settled. */
  outstanding = 0;
  /** Grows whenever program code is made runnable. */
  settledCount = 0;
  /** Operations that have their outcome and wait for their turn: by number when a journal dictates the turns. */
  private readonly inOrder = new Fifo<Operation<never>>();
  private readonly byNumber = new Map<number, Operation<never>>();

  private callsUntilYieldCheck = CALLS_PER_YIELD_CHECK;
  private yieldDue = false;

  constructor(private readonly pacer: Pacer) {}

  /** False when a call that has its outcome must still wait for its turn. */
  mayCompleteNow(): boolean {
    if (--this.callsUntilYieldCheck === 0) {
      this.callsUntilYieldCheck = CALLS_PER_YIELD_CHECK;
      this.yieldDue ||= this.pacer.shouldYield();
    }
    return !this.yieldDue && !this.journal && this.inOrder.size === 0;
  }

  /** For a call that needs nothing from anyone. */
  takeTurn(): Promise<void> {
    const operation = new Operation<void>();
    this.number(operation);
    this.succeed(operation, undefined);
    return this.promiseLater(operation);
  }

  number(operation: Operation<never>): void {
    if (this.journal) operation.id = this.journal.numberOperation();
  }

  /** The promise to hand to the program. */
  promise<Value>(operation: Operation<Value>): Promise<Value> {
    if (operation.state === 'pending' || !this.mayCompleteNow()) return this.promiseLater(operation);
    const { state, outcome } = operation;
    return state === 'succeeded' ? Promise.resolve(outcome as Value) : Promise.reject(outcome);
  }

  /** Never settles at once, so that a loop over such calls lets messages and timers in. */
  promiseLater<Value>(operation: Operation<Value>): Promise<Value> {
    const promise = new Promise<Value>((resolve) => (operation.resolve = resolve));
    this.outstanding++;
    if (operation.state !== 'pending') this.queue(operation);
    this.pacer.drive();
    return promise;
  }

  succeed<Value>(operation: Operation<Value>, value: Value): void {
    this.conclude(operation, 'succeeded', value);
  }

  fail(operation: Operation<never>, error: unknown): void {
    this.conclude(operation, 'failed', error);
  }

  /** Stops tracking the operation, and gives the means to settle its promise. */
  withdraw<Value>(operation: Operation<Value>): Operation<Value>['resolve'] {
    const { resolve } = operation;
    if (resolve) this.outstanding--;
    operation.resolve = undefined;
    return resolve;
  }

  /** Settles the operation whose turn it is. Call only when the program has run as far as it can. */
  settleNext(): boolean {
    this.yieldDue = false;
    const operation = this.takeNext();
    if (!operation) return false;
    this.journal?.noteCompletion(operation.id);
    this.settle(operation);
    return true;
  }

  endJournal(): void {
    this.journal = undefined;
    for (const operation of this.byNumber.values()) this.inOrder.push(operation);
    this.byNumber.clear();
    while (this.settleNext());
  }

  private takeNext(): Operation<never> | undefined {
    const due = this.journal?.due;
    if (due === undefined) {
      while (this.inOrder.first && !this.inOrder.first.resolve) this.inOrder.shift();
      return this.inOrder.shift();
    }
    const operation = this.byNumber.get(due);
    this.byNumber.delete(due);
    return operation?.resolve && operation;
  }

  private conclude(operation: Operation<never>, state: Operation['state'], outcome: unknown): void {
    operation.state = state;
    operation.outcome = outcome;
    if (!operation.resolve) return;
    if (this.mayCompleteNow()) return this.settle(operation);
    this.queue(operation);
    this.pacer.drive();
  }

  private queue(operation: Operation<never>): void {
    if (this.journal?.due === undefined) this.inOrder.push(operation);
    else this.byNumber.set(operation.id, operation);
  }

  private settle(operation: Operation<never>): void {
    const { resolve, state, outcome } = operation;
    operation.resolve = undefined;
    this.outstanding--;
    this.settledCount++;
    resolve!(state === 'succeeded' ? (outcome as never) : throwAtCaller(outcome));
  }
}
