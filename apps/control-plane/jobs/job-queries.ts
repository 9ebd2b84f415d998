import { ConflictException, Injectable, NotFoundException } from '@nestjs/common';
import type { Attempt, Job, JobsQuery, OrderedQuery, Page, PageQuery, Rank, TrafficQuery } from '#libs/contracts';
import { Database, type JobRecord, mapPage, takePage } from '#libs/database';
import { nowMs } from '../clock.ts';
import { RawJson } from '../http/json.ts';
import { NO_MOTION, NO_PULSE, RankBoard } from '../runs/rank-board.ts';
import { Runs } from '../runs/runs.ts';
import { describeTraffic } from '../runs/traffic.ts';
import { allowedActions, isLive, judgeSafety } from './standing.ts';

const MOST_NAMESAKES_LISTED = 5;

export function refuseStatus({ id, status }: JobRecord, consequence: string): never {
  const verb = status === 'succeeded' || status === 'failed' ? 'has' : 'is';
  throw new ConflictException(`Job ${id} ${verb} ${status}, so ${consequence}.`);
}

/** What can be read of a job and its ranks. A `reference` is its id, or a name that no other job has. */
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
    const { id, size, recoveries } = this.find(reference);
    const ranks =
      this.runs.get(id)?.ranks ??
      this.database.observations.ranks(id) ??
      new RankBoard(size).describe(recoveries, (): Rank['status'] => 'stopped', nowMs());
    return takePage(ranks.slice(cursor + 1), limit, ({ rank }): number => rank);
  }

  samples(reference: string): Page<RawJson> {
    const samples = this.database.observations.samples(this.find(reference).id);
    return { items: samples.map((sample): RawJson => new RawJson(sample)), next: null };
  }

  traffic(reference: string, { side }: TrafficQuery): RawJson {
    const { id, size } = this.find(reference);
    const grid = this.runs.get(id)?.monitor.board.traffic ?? this.database.observations.traffic(id);
    // As text, or its many cells would be searched for `RawJson` one by one.
    return new RawJson(JSON.stringify(describeTraffic(grid, size, side)));
  }

  attempts(reference: string, query: OrderedQuery): Page<Attempt> {
    return this.database.attempts.list(this.find(reference).id, query);
  }

  private idNamed(name: string): string {
    const ids = this.database.jobs.idsNamed(name, MOST_NAMESAKES_LISTED);
    if (ids.length === 1) return ids[0];
    const quoted = JSON.stringify(name);
    if (ids.length === 0) throw new NotFoundException(`No job has the id or name ${quoted}.`);
    throw new ConflictException(`Several jobs are named ${quoted}. Give an id; the newest are ${ids.join(', ')}.`);
  }

  private describe({ env, pulse, lostToWavesMs, lostToFailuresMs, ...job }: JobRecord): Job {
    const { jobs, waves, logs } = this.database;
    const { id, branch, status, protocol } = job;
    const { program, args } = jobs.code(id, branch);
    const run = this.runs.get(id);
    const heard = run?.monitor.pulse ?? pulse ?? NO_PULSE;
    const head = waves.head(id, branch);
    const ahead = {
      steps: Math.max(0, (heard.step ?? 0) - (head?.step ?? 0)),
      ms: Math.max(0, heard.workedMs - (head?.workedMs ?? 0)),
    };
    // Between attempts, what was ahead of the wave is already lost.
    const atRisk = isLive(status) ? (run?.monitor.running ? ahead : { steps: 0, ms: 0 }) : null;
    const waveIntervalMs = run?.waveIntervalMs ?? null;
    const abandonedInARow = run?.tally.abandonedInARow ?? 0;
    return {
      ...job,
      ...heard,
      // A wave can be newer than the last heartbeat.
      ...(head && head.step > (heard.step ?? -1) && { step: head.step, stepAtMs: head.committedAtMs }),
      ...(run?.monitor.motion ?? NO_MOTION),
      program,
      args: new RawJson(args),
      envNames: Object.keys(env),
      actions: allowedActions(job),
      safety: judgeSafety({ status, protocol, atRisk, waveIntervalMs, head, abandonedInARow }),
      atRisk,
      timeLost: { wavesMs: lostToWavesMs, failuresMs: lostToFailuresMs },
      lastWave: waves.newest(id, 'committed'),
      openWave: run ? waves.newest(id, 'running') : null,
      head: head && {
        wave: head.wave,
        step: head.step,
        committedAtMs: head.committedAtMs,
        ageMs: Math.max(0, nowMs() - head.committedAtMs),
      },
      waveIntervalMs,
      lastLogLine: logs.lastId(id),
      result: new RawJson(jobs.result(id)),
    };
  }
}
