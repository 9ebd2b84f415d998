import { createRequire } from 'node:module';
import type Sqlite from 'better-sqlite3';

/** better-sqlite3 13 needs Node 22. */
const DRIVER = process.versions.node.startsWith('20.') ? 'better-sqlite3-node20' : 'better-sqlite3';

/** A connection that prepares each statement once. */
export class Sql {
  readonly connection: Sqlite.Database;
  onRead: ((durationMs: number) => void) | undefined;
  private readonly statements = new Map<string, Sqlite.Statement>();

  constructor(path: string, options?: Sqlite.Options) {
    const Driver = createRequire(import.meta.url)(DRIVER) as typeof Sqlite;
    this.connection = new Driver(path, options);
  }

  /** Gives the number of rows changed. */
  run(text: string, ...values: unknown[]): number {
    return this.prepare(text).run(...values).changes;
  }

  get<Row>(text: string, ...values: unknown[]): Row | undefined {
    return this.timed(() => this.prepare(text).get(...values)) as Row | undefined;
  }

  all<Row>(text: string, ...values: unknown[]): Row[] {
    return this.timed(() => this.prepare(text).all(...values)) as Row[];
  }

  /** Reads rows only as they are asked for. */
  *each<Row>(text: string, ...values: unknown[]): Generator<Row> {
    const startMs = performance.now();
    try {
      yield* this.prepare(text).iterate(...values) as IterableIterator<Row>;
    } finally {
      this.onRead?.(performance.now() - startMs);
    }
  }

  /** The first column of the first row. */
  value<Value>(text: string, ...values: unknown[]): Value | undefined {
    const statement = this.prepare(text).pluck();
    return this.timed(() => statement.get(...values)) as Value | undefined;
  }

  /** The first column of every row. */
  column<Value>(text: string, ...values: unknown[]): Value[] {
    const statement = this.prepare(text).pluck();
    return this.timed(() => statement.all(...values)) as Value[];
  }

  private timed(read: () => unknown): unknown {
    const startMs = performance.now();
    const result = read();
    this.onRead?.(performance.now() - startMs);
    return result;
  }

  private prepare(text: string): Sqlite.Statement {
    let statement = this.statements.get(text);
    if (!statement) this.statements.set(text, (statement = this.connection.prepare(text)));
    return statement;
  }
}
