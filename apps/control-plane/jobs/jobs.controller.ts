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
import {
  type Attempt,
  type Job,
  type JobChange,
  type JobsQuery,
  type LogLine,
  type Output,
  type OutputQuery,
  type Page,
  type PageQuery,
  type Rank,
  type StartedJob,
  type SuspendRequest,
  type ValidJobRequest,
  type ValidRestartRequest,
  jobChangeSchema,
  jobRequestSchema,
  jobsQuerySchema,
  outputQuerySchema,
  pageQuerySchema,
  restartRequestSchema,
  suspendRequestSchema,
} from '#libs/contracts';
import { Idempotency } from '../http/idempotency.ts';
import type { RawJson } from '../http/json.ts';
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
  submit(
    @Body({ schema: jobRequestSchema }) request: ValidJobRequest,
    @Headers(SESSION_HEADER) owner?: string,
  ): Promise<StartedJob> {
    return this.control.submit(request, owner);
  }

  @Get()
  list(@Query({ schema: jobsQuerySchema }) query: JobsQuery): Page<Job> {
    return this.queries.list(query);
  }

  @Get(':job')
  get(@Param('job') job: string): Job {
    return this.queries.get(job);
  }

  @Patch(':job')
  @HttpCode(204)
  notePrinted(@Param('job') job: string, @Body({ schema: jobChangeSchema }) change: JobChange): Promise<void> {
    return this.control.notePrinted(job, change.printedOutput);
  }

  @Delete(':job')
  @HttpCode(204)
  delete(@Param('job') job: string): Promise<void> {
    return this.control.delete(job);
  }

  @Post(':job/restart')
  @HttpCode(202)
  restart(
    @Param('job') job: string,
    @Body({ schema: restartRequestSchema }) request: ValidRestartRequest,
    @Headers(SESSION_HEADER) owner?: string,
  ): Promise<StartedJob> {
    return this.control.restart(job, request, owner);
  }

  @Post(':job/suspend')
  @HttpCode(202)
  suspend(@Param('job') job: string, @Body({ schema: suspendRequestSchema }) request: SuspendRequest): Promise<Job> {
    return this.control.suspend(job, request.now);
  }

  @Post(':job/resume')
  @HttpCode(202)
  resume(@Param('job') job: string, @Headers(SESSION_HEADER) owner?: string): Promise<Job> {
    return this.control.resume(job, owner);
  }

  @Post(':job/cancel')
  @HttpCode(202)
  cancel(@Param('job') job: string): Promise<Job> {
    return this.control.cancel(job);
  }

  @Get(':job/result')
  result(@Param('job') job: string): RawJson {
    return this.queries.result(job);
  }

  @Get(':job/ranks')
  ranks(@Param('job') job: string, @Query({ schema: pageQuerySchema }) query: PageQuery): Page<Rank> {
    return this.queries.ranks(job, query);
  }

  @Get(':job/output')
  output(@Param('job') job: string, @Query({ schema: outputQuerySchema }) query: OutputQuery): Page<Output> {
    return this.queries.output(job, query);
  }

  @Get(':job/logs')
  logs(@Param('job') job: string, @Query({ schema: pageQuerySchema }) query: PageQuery): Page<LogLine> {
    return this.queries.logs(job, query);
  }

  @Get(':job/attempts')
  attempts(@Param('job') job: string, @Query({ schema: pageQuerySchema }) query: PageQuery): Page<Attempt> {
    return this.queries.attempts(job, query);
  }
}
