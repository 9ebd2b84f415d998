import {
  Body,
  Controller,
  Delete,
  Get,
  Headers,
  HttpCode,
  Param,
  Patch,
  Post,
  Query,
  UseInterceptors,
} from '@nestjs/common';
import { z } from 'zod';
import {
  type Attempt,
  type Job,
  type JobChange,
  type JobsQuery,
  type OrderedQuery,
  type Page,
  type PageQuery,
  type Rank,
  type StartedJob,
  type SuspendRequest,
  type TrafficQuery,
  type ValidJobRequest,
  type ValidRestartRequest,
  attemptSchema,
  jobChangeSchema,
  jobRequestSchema,
  jobSchema,
  jobsQuerySchema,
  orderedQuerySchema,
  pageQuerySchema,
  rankSchema,
  restartRequestSchema,
  sampleSchema,
  startedJobSchema,
  suspendRequestSchema,
  trafficQuerySchema,
  trafficSchema,
} from '#libs/contracts';
import { Idempotency } from '../http/idempotency.ts';
import type { RawJson } from '../http/json.ts';
import { Operation } from '../openapi/operation.ts';
import { SESSION_HEADER } from '../sessions/sessions.ts';
import { JobControl } from './job-control.ts';
import { JobQueries } from './job-queries.ts';

@Controller('jobs')
@UseInterceptors(Idempotency)
export class JobsController {
  constructor(
    private readonly control: JobControl,
    private readonly queries: JobQueries,
  ) {}

  @Post()
  @Operation('Submit a job', { schema: startedJobSchema })
  submit(
    @Body({ schema: jobRequestSchema }) request: ValidJobRequest,
    @Headers(SESSION_HEADER) owner?: string,
  ): Promise<StartedJob> {
    return this.control.submit(request, owner);
  }

  @Get()
  @Operation('List jobs, newest first', { pageOf: jobSchema })
  list(@Query({ schema: jobsQuerySchema }) query: JobsQuery): Page<Job> {
    return this.queries.list(query);
  }

  @Get(':job')
  @Operation('Get a job', { schema: jobSchema })
  get(@Param('job') job: string): Job {
    return this.queries.get(job);
  }

  @Patch(':job')
  @HttpCode(204)
  @Operation('Note the last output that a command has printed')
  notePrinted(@Param('job') job: string, @Body({ schema: jobChangeSchema }) change: JobChange): Promise<void> {
    return this.control.notePrinted(job, change.printedOutput);
  }

  @Delete(':job')
  @HttpCode(204)
  @Operation('Delete a stopped job and all that it stored')
  delete(@Param('job') job: string): Promise<void> {
    return this.control.delete(job);
  }

  @Post(':job/restart')
  @HttpCode(202)
  @Operation('Go back to a wave, on a new branch', { schema: startedJobSchema })
  restart(
    @Param('job') job: string,
    @Body({ schema: restartRequestSchema }) request: ValidRestartRequest,
    @Headers(SESSION_HEADER) owner?: string,
  ): Promise<StartedJob> {
    return this.control.restart(job, request, owner);
  }

  @Post(':job/suspend')
  @HttpCode(202)
  @Operation('Suspend a job after a last wave', { schema: jobSchema })
  suspend(@Param('job') job: string, @Body({ schema: suspendRequestSchema }) request: SuspendRequest): Promise<Job> {
    return this.control.suspend(job, request.now);
  }

  @Post(':job/resume')
  @HttpCode(202)
  @Operation('Resume a suspended or failed job', { schema: jobSchema })
  resume(@Param('job') job: string, @Headers(SESSION_HEADER) owner?: string): Promise<Job> {
    return this.control.resume(job, owner);
  }

  @Post(':job/cancel')
  @HttpCode(202)
  @Operation('Stop a job for good', { schema: jobSchema })
  cancel(@Param('job') job: string): Promise<Job> {
    return this.control.cancel(job);
  }

  @Get(':job/result')
  @Operation('Get the result of a job that has succeeded', { schema: z.unknown() })
  result(@Param('job') job: string): RawJson {
    return this.queries.result(job);
  }

  @Get(':job/ranks')
  @Operation("List a job's ranks", { pageOf: rankSchema })
  ranks(@Param('job') job: string, @Query({ schema: pageQuerySchema }) query: PageQuery): Page<Rank> {
    return this.queries.ranks(job, query);
  }

  @Get(':job/samples')
  @Operation('List step, progress and gauges over time', { pageOf: sampleSchema })
  samples(@Param('job') job: string): Page<RawJson> {
    return this.queries.samples(job);
  }

  @Get(':job/traffic')
  @Operation('Get who has sent how much to whom', { schema: trafficSchema })
  traffic(@Param('job') job: string, @Query({ schema: trafficQuerySchema }) query: TrafficQuery): RawJson {
    return this.queries.traffic(job, query);
  }

  @Get(':job/attempts')
  @Operation("List a job's attempts", { pageOf: attemptSchema })
  attempts(@Param('job') job: string, @Query({ schema: orderedQuerySchema }) query: OrderedQuery): Page<Attempt> {
    return this.queries.attempts(job, query);
  }
}
