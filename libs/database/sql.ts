import { createRequire } from 'node:module';
import type Sqlite from 'better-sqlite3';

/** better-sqlite3 13 needs Node 22. */
const DRIVER = process.versions.node.startsWith('20.') ? 'better-sqlite3-node20' : 'better-sqlite3';

/** A connection that prepares each statement once. */
export class Sql {
  readonly connection: Sqlite.Database;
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
    return this.prepare(text).get(...values) as Row | undefined;
  }

  all<Row>(text: string, ...values: unknown[]): Row[] {
    return this.prepare(text).all(...values) as Row[];
  }

  /** Reads rows only as they are asked for. */
  *each<Row>(text: string, ...values: unknown[]): Generator<Row> {
    yield* this.prepare(text).iterate(...values) as IterableIterator<Row>;
  }

  /** The first column of the first row. */
  value<Value>(text: string, ...values: unknown[]): Value | undefined {
    return this.prepare(text)
      .pluck()
      .get(...values) as Value | undefined;
  }

  /** The first column of every row. */
  column<Value>(text: string, ...values: unknown[]): Value[] {
    return this.prepare(text)
      .pluck()
      .all(...values) as Value[];
  }

  private prepare(text: string): Sqlite.Statement {
    let statement = this.statements.get(text);
    if (!statement) this.statements.set(text, (statement = this.connection.prepare(text)));
    return statement;
  }
}
