import { Body, Controller, Get, HttpCode, Param, Patch, Post, Query, UseInterceptors } from '@nestjs/common';
import {
  type Message,
  type MessagesQuery,
  type Page,
  type RestartPlan,
  type Timeline,
  type TimelineQuery,
  type Wave,
  type WaveChange,
  type WaveDetail,
  type WavesQuery,
  messageSchema,
  messagesQuerySchema,
  restartPlanSchema,
  timelineQuerySchema,
  timelineSchema,
  waveChangeSchema,
  waveDetailSchema,
  waveNumberSchema,
  waveSchema,
  wavesQuerySchema,
} from '#libs/contracts';
import { Idempotency } from '../http/idempotency.ts';
import { Operation } from '../openapi/operation.ts';
import { RestartPlanner } from './restart-planner.ts';
import { Waves } from './waves.ts';

@Controller('jobs/:job')
@UseInterceptors(Idempotency)
export class WavesController {
  constructor(
    private readonly planner: RestartPlanner,
    private readonly waves: Waves,
  ) {}

  @Get('waves')
  @Operation("List a job's waves", { pageOf: waveSchema })
  list(@Param('job') job: string, @Query({ schema: wavesQuerySchema }) query: WavesQuery): Page<Wave> {
    return this.waves.list(job, query);
  }

  @Post('waves')
  @HttpCode(202)
  @Operation('Take a wave now', { schema: waveDetailSchema })
  take(@Param('job') job: string): Promise<WaveDetail> {
    return this.waves.take(job);
  }

  @Get('waves/:wave')
  @Operation("Get a wave with each rank's warn state", { schema: waveDetailSchema })
  get(@Param('job') job: string, @Param('wave', { schema: waveNumberSchema }) wave: number): WaveDetail {
    return this.waves.detail(job, wave);
  }

  @Patch('waves/:wave')
  @Operation('Pin a wave, or let it expire again', { schema: waveDetailSchema })
  pin(
    @Param('job') job: string,
    @Param('wave', { schema: waveNumberSchema }) wave: number,
    @Body({ schema: waveChangeSchema }) change: WaveChange,
  ): Promise<WaveDetail> {
    return this.waves.pin(job, wave, change.pinned);
  }

  @Get('waves/:wave/messages')
  @Operation("List a wave's logged messages", { pageOf: messageSchema })
  messages(
    @Param('job') job: string,
    @Param('wave', { schema: waveNumberSchema }) wave: number,
    @Query({ schema: messagesQuerySchema }) query: MessagesQuery,
  ): Page<Message> {
    return this.waves.messages(job, wave, query);
  }

  @Get('waves/:wave/restart-plan')
  @Operation('See what a restart from a wave would do', { schema: restartPlanSchema })
  restartPlan(@Param('job') job: string, @Param('wave', { schema: waveNumberSchema }) wave: number): RestartPlan {
    return this.planner.plan(job, wave);
  }

  @Get('timeline')
  @Operation('Sum up a range of waves', { schema: timelineSchema })
  timeline(@Param('job') job: string, @Query({ schema: timelineQuerySchema }) query: TimelineQuery): Timeline {
    return this.waves.timeline(job, query);
  }
}
