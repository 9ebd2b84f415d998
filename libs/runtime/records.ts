import type { Codec } from '#libs/codec';
import { Operation, type Completions } from '#libs/comm';
import type { ProgramAmbient } from './ambient.ts';
import type { Journal, RecordedOutcome } from './journal.ts';

/** `record`: runs a function once, and gives a replay the same outcome. */
export class Records {
  /** Functions that are still running for the current hook. */
  awaitedCount = 0;
  /** Calls whose promise the running hook may be waiting for. */
  private readonly open = new Set<Operation>();
  /** Calls that their hook left behind, such as the loser of a race. They settle whenever they can. */
  private readonly abandoned = new Map<Operation, Operation['resolve']>();

  constructor(
    private readonly completions: Completions,
    private readonly codec: Codec,
    private readonly ambient: ProgramAmbient,
    private readonly journal: () => Journal | undefined,
  ) {}

  record(run: () => unknown): Promise<unknown> {
    const operation = new Operation();
    this.completions.number(operation);
    const recalled = this.journal()?.recallRecord(operation.id);
    if (recalled) this.conclude(operation, recalled.threw, this.codec.decodeBytes(recalled.encoded));
    else void this.run(operation, run);
    this.open.add(operation);
    return this.completions.promise(operation).finally(() => this.open.delete(operation));
  }

  endHook(): void {
    if (this.open.size === 0) return;
    for (const operation of this.open) {
      this.abandoned.set(operation, this.completions.withdraw(operation));
      if (operation.state !== 'pending') this.conclude(operation, operation.state === 'failed', operation.outcome);
    }
    this.open.clear();
    this.awaitedCount = 0;
  }

  private async run(operation: Operation, run: () => unknown): Promise<void> {
    let outcome: RecordedOutcome;
    this.awaitedCount++;
    try {
      outcome = { threw: false, encoded: this.codec.encode(await this.ambient.runRecorded(run), 'the recorded value') };
    } catch (error) {
      outcome = { threw: true, encoded: this.encodeError(error) };
    }
    if (!this.abandoned.has(operation)) {
      this.awaitedCount--;
      this.journal()?.noteRecord(operation.id, outcome);
    }
    // A copy on the first run too, so that the program cannot tell it from a replay.
    this.conclude(operation, outcome.threw, this.codec.decodeBytes(outcome.encoded));
  }

  private conclude(operation: Operation, threw: boolean, value: unknown): void {
    if (this.abandoned.has(operation)) {
      this.abandoned.get(operation)?.(threw ? Promise.reject(value) : value);
      this.abandoned.delete(operation);
    } else if (threw) {
      this.completions.fail(operation, value);
    } else {
      this.completions.succeed(operation, value);
    }
  }

  /** An error that cannot be saved whole, usually for its class, becomes a plain one. */
  private encodeError(error: unknown): Uint8Array {
    try {
      return this.codec.encode(error, 'error');
    } catch {
      const { name, message, code, stack } = Object(error) as Record<string, unknown>;
      const kept = Object.entries({ name, code, stack }).filter(([, value]) => /string|number/.test(typeof value));
      return this.codec.encode(Object.assign(new Error(String(message)), Object.fromEntries(kept)), 'error');
    }
  }
}
