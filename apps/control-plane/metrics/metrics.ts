import { Injectable } from '@nestjs/common';
import { Counter, Gauge, Histogram, Registry, exponentialBuckets } from 'prom-client';
import { jobStatusSchema } from '#libs/contracts';
import { Database } from '#libs/database';

@Injectable()
export class Metrics {
  readonly registry = new Registry();
  readonly waves = new Counter({
    name: 'wavemark_waves_total',
    help: 'Waves that were committed, abandoned or found damaged.',
    labelNames: ['outcome'],
    registers: [this.registry],
  });
  readonly recoveries = new Counter({
    name: 'wavemark_recoveries_total',
    help: 'Attempts that were started because of a failure.',
    registers: [this.registry],
  });
  readonly waveDuration = this.seconds('wave_duration', 'From the opening of a wave until every rank has stored it.');
  readonly wavePause = this.seconds('wave_pause', 'The longest pause of any rank in a committed wave.');
  readonly recoveryDuration = this.seconds('recovery_duration', 'From a known failure until every rank runs again.');

  constructor(database: Database) {
    for (const outcome of ['committed', 'abandoned', 'damaged']) this.waves.inc({ outcome }, 0);
    const jobs = new Gauge({
      name: 'wavemark_jobs',
      help: 'Jobs by status.',
      labelNames: ['status'],
      registers: [this.registry],
      collect(): void {
        for (const status of jobStatusSchema.options) jobs.set({ status }, database.jobs.count(status));
      },
    });
  }

  private seconds(name: string, help: string): Histogram {
    const buckets = exponentialBuckets(0.00025, 4, 11);
    return new Histogram({ name: `wavemark_${name}_seconds`, help, buckets, registers: [this.registry] });
  }
}
