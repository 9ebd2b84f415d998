import { ConflictException, Injectable, NotFoundException } from '@nestjs/common';
import type { Attempt, Job, JobsQuery, LogLine, Output, OutputQuery, Page, PageQuery, Rank } from '#libs/contracts';
import { Database, type JobRecord, mapPage, takePage } from '#libs/database';
import { RawJson } from '../http/json.ts';
import { NO_PULSE, RankBoard } from '../runs/rank-board.ts';
import { Runs } from '../runs/runs.ts';

const MOST_NAMESAKES_LISTED = 5;

export function refuseStatus({ id, status }: JobRecord, consequence: string): never {
  const verb = status === 'succeeded' || status === 'failed' ? 'has' : 'is';
  throw new ConflictException(`Job ${id} ${verb} ${status}, so ${consequence}.`);
}

/** Everything that can be read of a job. A `reference` is its id, or a name that no other job has. */
@Injectable()
export class JobQueries {
  constructor(
    private readonly database: Database,
    private readonly runs: Runs,
  ) {}

  find(reference: string): JobRecord {
    const { jobs } = this.database;
    return this.runs.actual(jobs.find(reference) ?? jobs.find(this.idNamed(reference))!);
  }

  get(reference: string): Job {
    return this.describe(this.find(reference));
  }

  list(query: JobsQuery): Page<Job> {
    return mapPage(this.database.jobs.list(query), (job): Job => this.describe(this.runs.actual(job)));
  }

  result(reference: string): RawJson {
    const job = this.find(reference);
    if (job.status !== 'succeeded') refuseStatus(job, 'it has no result');
    return new RawJson(this.database.jobs.result(job.id));
  }

  ranks(reference: string, { cursor = -1, limit }: PageQuery): Page<Rank> {
    const { id, size, attempt } = this.find(reference);
    const ranks =
      this.runs.get(id)?.ranks ??
      this.database.jobs.lastRanks(id) ??
      new RankBoard(size).describe(attempt, (): Rank['status'] => 'stopped');
    return takePage(ranks.slice(cursor + 1), limit, ({ rank }): number => rank);
  }

  output(reference: string, query: OutputQuery): Page<Output> {
    const { id, branch } = this.find(reference);
    const page = this.database.output.list(id, branch, query);
    if (query.values === 'text') return page;
    return mapPage(page, (output): Output => ({ ...output, value: new RawJson(output.value) }));
  }

  logs(reference: string, query: PageQuery): Page<LogLine> {
    return this.database.logs.list(this.find(reference).id, query);
  }

  attempts(reference: string, query: PageQuery): Page<Attempt> {
    return this.database.attempts.list(this.find(reference).id, query);
  }

  private idNamed(name: string): string {
    const ids = this.database.jobs.idsNamed(name, MOST_NAMESAKES_LISTED);
    if (ids.length === 1) return ids[0];
    const quoted = JSON.stringify(name);
    if (ids.length === 0) throw new NotFoundException(`No job has the id or name ${quoted}.`);
    throw new ConflictException(`Several jobs are named ${quoted}. Give an id; the newest are ${ids.join(', ')}.`);
  }

  private describe({ env, pulse, ...job }: JobRecord): Job {
    const { jobs, waves, logs } = this.database;
    const { id, branch } = job;
    const { program, args } = jobs.code(id, branch);
    const heard = this.runs.get(id)?.pulse ?? pulse ?? NO_PULSE;
    const head = waves.head(id, branch);
    return {
      ...job,
      ...heard,
      // A wave can be newer than the last heartbeat.
      ...(head && head.step > (heard.step ?? -1) && { step: head.step, stepAtMs: head.committedAtMs }),
      program,
      args: new RawJson(args),
      envNames: Object.keys(env),
      lastWave: waves.newestCommitted(id),
      head,
      lastLogLine: logs.lastId(id),
      result: new RawJson(jobs.result(id)),
    };
  }
}
