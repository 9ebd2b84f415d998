import { type DynamicModule, Module } from '@nestjs/common';
import type { LaunchOptions } from '#libs/contracts';
import { Database } from '#libs/database';
import { Gate } from './auth/gate.ts';
import { EventLog } from './events/event-log.ts';
import { EventsController } from './events/events.controller.ts';
import { JobControl } from './jobs/job-control.ts';
import { JobQueries } from './jobs/job-queries.ts';
import { JobsController } from './jobs/jobs.controller.ts';
import { Programs } from './jobs/programs.ts';
import { MetricsController } from './metrics/metrics.controller.ts';
import { Metrics } from './metrics/metrics.ts';
import type { LocalAgent } from './nodes/local-agent.ts';
import { NodesController } from './nodes/nodes.controller.ts';
import { Nodes } from './nodes/nodes.ts';
import { Runs } from './runs/runs.ts';
import { Lifetime } from './sessions/lifetime.ts';
import { SessionsController } from './sessions/sessions.controller.ts';
import { Sessions } from './sessions/sessions.ts';
import { DataDirectory } from './storage/data-directory.ts';
import { Retention } from './waves/retention.ts';
import { WavesController } from './waves/waves.controller.ts';
import { Waves } from './waves/waves.ts';

/** What is started before Nest loads. */
export interface Foundation {
  readonly options: LaunchOptions;
  readonly directory: DataDirectory;
  readonly database: Database;
  readonly agent: LocalAgent | undefined;
  readonly programs: Programs;
}

@Module({
  controllers: [
    JobsController,
    WavesController,
    NodesController,
    EventsController,
    SessionsController,
    MetricsController,
  ],
  providers: [EventLog, JobControl, JobQueries, Lifetime, Metrics, Retention, Runs, Sessions, Waves],
})
export class AppModule {
  static on({ options, directory, database, agent, programs }: Foundation): DynamicModule {
    return {
      module: AppModule,
      providers: [
        { provide: 'embedded', useValue: options.embedded },
        { provide: DataDirectory, useValue: directory },
        { provide: Database, useValue: database },
        { provide: Programs, useValue: programs },
        { provide: Nodes, useValue: new Nodes(agent) },
        { provide: Gate, useValue: new Gate(process.env.WAVEMARK_TOKEN || directory.token(), options) },
      ],
    };
  }
}
