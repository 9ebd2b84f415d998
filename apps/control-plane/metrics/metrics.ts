import { Injectable } from '@nestjs/common';
import { Counter, Histogram, Registry } from 'prom-client';
import { Database } from '#libs/database';

const BUCKETS_SECONDS = [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300];
const REQUEST_BUCKETS_SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 1, 5];

/** What is counted as it happens, for all jobs together. */
@Injectable()
export class Metrics {
  readonly registry = new Registry();
  readonly waves = this.counter('waves', 'Waves that were committed, abandoned or found damaged.', ['outcome']);
  readonly recoveries = this.counter('recoveries', 'Attempts that were started because of a failure.');
  readonly runsEnded = this.counter('runs_ended', 'Times that a job stopped, by the status it stopped with.', [
    'status',
  ]);
  readonly waveDuration = this.seconds('wave_duration', 'From the opening of a wave until every rank has stored it.');
  readonly wavePause = this.seconds('wave_pause', 'The longest pause of any rank in a committed wave.');
  readonly recoveryDuration = this.seconds('recovery_duration', 'From a known failure until every rank runs again.');
  private readonly requests = this.counter('http_requests', 'HTTP requests that were answered.', [
    'method',
    'route',
    'code',
  ]);
  private readonly requestDuration = this.seconds(
    'http_request_duration',
    'From a request until its answer has been sent.',
    ['method', 'route'],
    REQUEST_BUCKETS_SECONDS,
  );

  constructor(database: Database) {
    for (const outcome of ['committed', 'abandoned', 'damaged']) this.waves.inc({ outcome }, 0);
    for (const status of ['suspended', 'succeeded', 'failed', 'cancelled']) this.runsEnded.inc({ status }, 0);
    const help = 'One reading statement, or one transaction until it is durable.';
    const sqlite = this.seconds('sqlite_duration', help, ['operation'], [0.00005, 0.0001, 0.00025, ...BUCKETS_SECONDS]);
    database.observe((operation, durationMs): void => sqlite.observe({ operation }, durationMs / 1000));
  }

  noteRequest(method: string, route: string, code: number, durationMs: number): void {
    this.requests.inc({ method, route, code });
    this.requestDuration.observe({ method, route }, durationMs / 1000);
  }

  private counter(name: string, help: string, labelNames: string[] = []): Counter {
    return new Counter({ name: `wavemark_${name}_total`, help, labelNames, registers: [this.registry] });
  }

  private seconds(
    name: string,
    help: string,
    labelNames: string[] = [],
    buckets: number[] = BUCKETS_SECONDS,
  ): Histogram {
    return new Histogram({ name: `wavemark_${name}_seconds`, help, labelNames, buckets, registers: [this.registry] });
  }
}
