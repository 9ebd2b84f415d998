import { type DynamicModule, Module } from '@nestjs/common';
import type { LaunchOptions } from '#libs/contracts';
import { Database } from '#libs/database';
import { AccessController } from './auth/access.controller.ts';
import { Credentials } from './auth/credentials.ts';
import { Gate } from './auth/gate.ts';
import { EventLog } from './events/event-log.ts';
import { EventsController } from './events/events.controller.ts';
import { JobControl } from './jobs/job-control.ts';
import { JobQueries } from './jobs/job-queries.ts';
import { JobsController } from './jobs/jobs.controller.ts';
import { Programs } from './jobs/programs.ts';
import { MetricsController } from './metrics/metrics.controller.ts';
import { Metrics } from './metrics/metrics.ts';
import { Scraper } from './metrics/scraper.ts';
import type { LocalAgent } from './nodes/local-agent.ts';
import { NodesController } from './nodes/nodes.controller.ts';
import { Nodes } from './nodes/nodes.ts';
import { OpenApiController } from './openapi/openapi.controller.ts';
import { Runs } from './runs/runs.ts';
import { Lifetime } from './sessions/lifetime.ts';
import { SessionsController } from './sessions/sessions.controller.ts';
import { Sessions } from './sessions/sessions.ts';
import { DataDirectory } from './storage/data-directory.ts';
import { StoreMeter } from './storage/store-meter.ts';
import { TranscriptsController } from './transcripts/transcripts.controller.ts';
import { Transcripts } from './transcripts/transcripts.ts';
import { RestartPlanner } from './waves/restart-planner.ts';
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

const CONTROLLERS = [
  JobsController,
  WavesController,
  TranscriptsController,
  NodesController,
  EventsController,
  AccessController,
  SessionsController,
  MetricsController,
  OpenApiController,
];

@Module({
  controllers: CONTROLLERS,
  providers: [
    EventLog,
    JobControl,
    JobQueries,
    Lifetime,
    Metrics,
    RestartPlanner,
    Retention,
    Runs,
    Scraper,
    Sessions,
    StoreMeter,
    Transcripts,
    Waves,
  ],
})
export class AppModule {
  static on({ options, directory, database, agent, programs }: Foundation): DynamicModule {
    const credentials = new Credentials({
      operator: process.env.WAVEMARK_TOKEN || directory.token('token'),
      viewer: directory.token('viewer-token'),
    });
    return {
      module: AppModule,
      providers: [
        { provide: 'embedded', useValue: options.embedded },
        { provide: 'controllers', useValue: CONTROLLERS },
        { provide: DataDirectory, useValue: directory },
        { provide: Database, useValue: database },
        { provide: Programs, useValue: programs },
        { provide: Nodes, useValue: new Nodes(agent) },
        { provide: Credentials, useValue: credentials },
        { provide: Gate, useValue: new Gate(credentials, options) },
      ],
    };
  }
}
