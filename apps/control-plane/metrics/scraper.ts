import { Injectable } from '@nestjs/common';
import { Registry } from 'prom-client';
import { type ClusterNode, jobStatusSchema } from '#libs/contracts';
import { Database } from '#libs/database';
import { nowMs } from '../clock.ts';
import { JobQueries } from '../jobs/job-queries.ts';
import { overdueAfterMs } from '../jobs/standing.ts';
import { Nodes } from '../nodes/nodes.ts';
import type { Run } from '../runs/run.ts';
import { Runs } from '../runs/runs.ts';
import { StoreMeter, type StoreSize } from '../storage/store-meter.ts';
import { VERSION } from '../version.ts';
import { type Family, register } from './families.ts';
import { JOB_FAMILIES, type LiveJob, RANK_FAMILIES } from './job-families.ts';
import { Metrics } from './metrics.ts';

const SERVER_FAMILIES: readonly Family<{ jobs: Record<string, number>; store: StoreSize }>[] = [
  ['build_info', "1, with the control plane's release.", () => ({ [VERSION]: 1 }), 'version'],
  ['jobs', 'Jobs by status.', ({ jobs }) => jobs, 'status'],
  [
    'store_bytes',
    'The size of the data directory.',
    ({ store }) => ({ database: store.databaseBytes, images: store.jobsBytes }),
    'part',
  ],
  ['store_available_bytes', "The room left on the data directory's file system.", ({ store }) => store.availableBytes],
  ['store_capacity_bytes', "The size of the data directory's file system.", ({ store }) => store.capacityBytes],
  ['process_start_time_seconds', 'When the control plane started.', () => performance.timeOrigin / 1000],
  ['process_resident_memory_bytes', "The control plane's resident memory.", () => process.memoryUsage.rss()],
  ['process_cpu_seconds_total', "The control plane's processor time.", cpuSeconds],
];

const NODE_FAMILIES: readonly Family<ClusterNode>[] = [
  ['node_slots', 'How many ranks the node has cores for.', ({ slots }) => slots],
  ['node_ranks', 'How many ranks are on the node.', ({ used }) => used],
];

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** Reads the present state into a new registry at each scrape, so that no series can outlive its job. */
@Injectable()
export class Scraper {
  constructor(
    private readonly database: Database,
    private readonly jobs: JobQueries,
    private readonly meter: StoreMeter,
    private readonly metrics: Metrics,
    private readonly nodes: Nodes,
    private readonly runs: Runs,
  ) {}

  async scrape(): Promise<string> {
    const store = await this.meter.measure();
    const registry = new Registry();
    const jobs = Object.fromEntries(
      jobStatusSchema.options.map((status) => [status, this.database.jobs.count(status)]),
    );
    const live = this.runs.live().map(([id, run]) => {
      const subject = this.read(id, run);
      return { labels: { job_id: id, job_name: subject.job.name }, subject, ranks: run.ranks };
    });
    register(registry, SERVER_FAMILIES, [[{}, { jobs, store }]]);
    register(
      registry,
      NODE_FAMILIES,
      this.nodes.list().map((node) => [{ node: node.name }, node]),
    );
    register(
      registry,
      JOB_FAMILIES,
      live.map(({ labels, subject }) => [labels, subject]),
    );
    register(
      registry,
      RANK_FAMILIES,
      live.flatMap(({ labels, ranks }) => ranks.map((rank) => [{ ...labels, rank: rank.rank }, rank] as const)),
    );
    return Registry.merge([this.metrics.registry, registry]).metrics();
  }

  private read(id: string, { tally }: Run): LiveJob {
    const { waves, attempts } = this.database;
    const job = this.jobs.get(id);
    const head = waves.head(id, job.branch);
    return {
      job,
      tally,
      head: head ? waves.find(id, head.wave) : undefined,
      openWaveAgeMs: job.openWave === null ? 0 : nowMs() - waves.find(id, job.openWave)!.openedAtMs,
      overdueAfterMs: job.waveIntervalMs && overdueAfterMs(job.waveIntervalMs, head),
      lastRecoveryMs: attempts.list(id, { order: 'desc', limit: 1 }).items[0]?.recoveryMs,
    };
  }
}
