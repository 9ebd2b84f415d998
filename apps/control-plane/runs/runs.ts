import { EventEmitter } from 'node:events';
import { Injectable, ServiceUnavailableException } from '@nestjs/common';
import type { Attempt } from '#libs/contracts';
import { Database, type JobRecord } from '#libs/database';
import { EventLog } from '../events/event-log.ts';
import { isLive } from '../jobs/standing.ts';
import { logFailure } from '../log.ts';
import { Metrics } from '../metrics/metrics.ts';
import { Nodes } from '../nodes/nodes.ts';
import { DataDirectory } from '../storage/data-directory.ts';
import { Turns } from '../turns.ts';
import { Retention } from '../waves/retention.ts';
import { Run, type RunServices } from './run.ts';

/** The jobs that are live now. */
@Injectable()
export class Runs extends EventEmitter<{ idle: [] }> {
  private readonly services: RunServices;
  private readonly runs = new Map<string, Run>();
  /** Jobs that have stopped although the database could not be told, with their errors. */
  private readonly stranded = new Map<string, string>();
  private readonly turns = new Turns((): void => this.noteIdle());
  private closed = false;

  constructor(
    database: Database,
    directory: DataDirectory,
    events: EventLog,
    metrics: Metrics,
    nodes: Nodes,
    retention: Retention,
  ) {
    super();
    this.services = { database, directory, events, metrics, nodes, retention };
  }

  get idle(): boolean {
    return this.runs.size === 0 && this.turns.idle;
  }

  get(job: string): Run | undefined {
    return this.runs.get(job);
  }

  /** The runs that are not over, by their job's id. */
  live(): [string, Run][] {
    return [...this.runs].filter(([, { over }]): boolean => !over);
  }

  /** Corrects a stored job whose end could not be written. */
  actual(job: JobRecord): JobRecord {
    const error = this.stranded.get(job.id);
    return error === undefined ? job : { ...job, status: 'failed', error };
  }

  /** Changes a job once earlier changes are done and a run that is ending has ended. */
  change<Result>(job: string, task: (run: Run | undefined) => Promise<Result>): Promise<Result> {
    return this.turns.take(job, async (): Promise<Result> => {
      if (this.runs.get(job)?.over) await this.settle(job);
      return task(this.runs.get(job));
    });
  }

  /** Resolves when the job has no run. */
  async settle(job: string): Promise<void> {
    await Promise.allSettled([this.runs.get(job)?.ended]);
  }

  /** Resolves when the runs that are over have ended. */
  async settleEnding(): Promise<void> {
    await Promise.allSettled([...this.runs.values()].flatMap(({ over, ended }) => (over ? [ended] : [])));
  }

  /** Called within `change`. `record` is the write that makes the job `starting`. */
  async start(job: string, cause: Attempt['cause'], record: () => Promise<void>): Promise<Run> {
    const { database, events, nodes } = this.services;
    try {
      this.refuseIfClosed();
      await record();
    } catch (error) {
      const { status } = database.jobs.find(job) ?? {};
      if (status && isLive(status)) this.strand(job, error as Error);
      throw error;
    }
    this.forget(job);
    events.publish({ type: 'job', job, status: 'starting' });
    const run = new Run(database.jobs.find(job)!, cause, this.services);
    this.runs.set(job, run);
    run.ended.then(
      (): void => this.remove(job),
      (error: Error): void => {
        this.strand(job, error);
        this.remove(job);
      },
    );
    if (this.closed) run.suspend();
    else nodes.admit(job, run);
    return run;
  }

  /** The database is right about the job again. */
  forget(job: string): void {
    this.stranded.delete(job);
  }

  refuseIfClosed(): void {
    if (this.closed) throw new ServiceUnavailableException('The control plane is stopping. Try again.');
  }

  /** Starts no more runs, and suspends those there are. */
  close(how: 'afterLastWave' | 'now'): void {
    this.closed = true;
    for (const run of this.runs.values()) {
      if (how === 'now') run.stop('suspended', 'the control plane stopped');
      else run.suspend();
    }
  }

  private strand(job: string, { message }: Error): void {
    logFailure('end not recorded', message, { job });
    this.stranded.set(job, `${message}\nThe job's last wave is safe. Resume the job once that is put right.`);
    this.services.events.publish({ type: 'job', job, status: 'failed' });
  }

  private remove(job: string): void {
    this.runs.delete(job);
    this.noteIdle();
  }

  private noteIdle(): void {
    if (this.idle) this.emit('idle');
  }
}
