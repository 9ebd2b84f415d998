import { Body, Controller, Get, HttpCode, Param, Patch, Post, Query, UseInterceptors } from '@nestjs/common';
import {
  type LoggedMessage,
  type Page,
  type PageQuery,
  type Wave,
  type WaveChange,
  type WaveDetail,
  pageQuerySchema,
  waveChangeSchema,
  waveNumberSchema,
} from '#libs/contracts';
import { Idempotency } from '../http/idempotency.ts';
import { Waves } from './waves.ts';

@Controller('jobs/:job/waves')
@UseInterceptors(Idempotency)
export class WavesController {
  constructor(private readonly waves: Waves) {}

  @Get()
  list(@Param('job') job: string, @Query({ schema: pageQuerySchema }) query: PageQuery): Page<Wave> {
    return this.waves.list(job, query);
  }

  @Post()
  @HttpCode(202)
  take(@Param('job') job: string): Promise<WaveDetail> {
    return this.waves.take(job);
  }

  @Get(':wave')
  get(@Param('job') job: string, @Param('wave', { schema: waveNumberSchema }) wave: number): WaveDetail {
    return this.waves.detail(job, wave);
  }

  @Patch(':wave')
  pin(
    @Param('job') job: string,
    @Param('wave', { schema: waveNumberSchema }) wave: number,
    @Body({ schema: waveChangeSchema }) change: WaveChange,
  ): Promise<WaveDetail> {
    return this.waves.pin(job, wave, change.pinned);
  }

  @Get(':wave/messages')
  messages(
    @Param('job') job: string,
    @Param('wave', { schema: waveNumberSchema }) wave: number,
    @Query({ schema: pageQuerySchema }) query: PageQuery,
  ): Page<LoggedMessage> {
    return this.waves.messages(job, wave, query);
  }
}
