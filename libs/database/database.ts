import { appendFileSync } from 'node:fs';
import { AttemptRepository } from './attempts.ts';
import { JobRepository } from './jobs.ts';
import { LogRepository } from './logs.ts';
import { ObservationRepository } from './observations.ts';
import { OutputRepository } from './output.ts';
import { ReplyRepository } from './replies.ts';
import { Sql } from './sql.ts';
import { WaveRepository } from './waves.ts';
import { Writer } from './writer.ts';
import type { WriteInput, WriteName, WriteResult } from './writes.ts';

/** Reads are immediate and see only what is durable. Writes go to another thread, and take effect in order. */
export class Database {
  readonly jobs: JobRepository;
  readonly attempts: AttemptRepository;
  readonly waves: WaveRepository;
  readonly output: OutputRepository;
  readonly logs: LogRepository;
  readonly observations: ObservationRepository;
  readonly replies: ReplyRepository;

  private constructor(
    private readonly reader: Sql,
    private readonly writer: Writer,
  ) {
    this.jobs = new JobRepository(reader);
    this.attempts = new AttemptRepository(reader);
    this.waves = new WaveRepository(reader);
    this.output = new OutputRepository(reader);
    this.logs = new LogRepository(reader);
    this.observations = new ObservationRepository(reader);
    this.replies = new ReplyRepository(reader);
  }

  static async open(path: string): Promise<Database> {
    // It holds jobs' environments. SQLite would make it readable by all.
    appendFileSync(path, '', { mode: 0o600 });
    const writer = await Writer.start(path);
    return new Database(new Sql(path, { readonly: true }), writer);
  }

  /** Resolves once this write and all before it have been dealt with. */
  write<Name extends WriteName>(name: Name, input: WriteInput<Name>): Promise<WriteResult<Name>> {
    return this.writer.now({ name, input }) as Promise<WriteResult<Name>>;
  }

  /** Waits a moment for another write to share a sync with. Until then, a write with the same key replaces it. */
  writeSoon<Name extends WriteName>(name: Name, input: WriteInput<Name>, key?: string): Promise<WriteResult<Name>> {
    return this.writer.soon({ name, input }, key) as Promise<WriteResult<Name>>;
  }

  /** A read is one statement. A write is a transaction, from its dispatch until it is durable. */
  observe(listener: (kind: 'read' | 'write', durationMs: number) => void): void {
    this.reader.onRead = (durationMs): void => listener('read', durationMs);
    this.writer.onWritten = (durationMs): void => listener('write', durationMs);
  }

  async close(): Promise<void> {
    // The last connection to close folds the write-ahead log into the database, which only the writer can do.
    this.reader.connection.close();
    await this.writer.close();
  }
}
