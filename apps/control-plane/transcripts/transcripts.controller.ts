import { Controller, Get, Param, Query, StreamableFile } from '@nestjs/common';
import {
  type LogFilter,
  type LogLine,
  type LogsQuery,
  type Output,
  type OutputFilter,
  type OutputQuery,
  type Page,
  logFilterSchema,
  logLineSchema,
  logsQuerySchema,
  outputFilterSchema,
  outputQuerySchema,
  outputSchema,
} from '#libs/contracts';
import { Operation } from '../openapi/operation.ts';
import { Transcripts } from './transcripts.ts';

const JSON_LINES = 'application/jsonl; charset=utf-8';
const PLAIN_TEXT = 'text/plain; charset=utf-8';

@Controller('jobs/:job')
export class TranscriptsController {
  constructor(private readonly transcripts: Transcripts) {}

  @Get('output')
  @Operation("List the current branch's output", { pageOf: outputSchema })
  output(@Param('job') job: string, @Query({ schema: outputQuerySchema }) query: OutputQuery): Page<Output> {
    return this.transcripts.output(job, query);
  }

  @Get('output.jsonl')
  @Operation('Download the output', { type: JSON_LINES })
  downloadOutput(
    @Param('job') job: string,
    @Query({ schema: outputFilterSchema }) filter: OutputFilter,
  ): StreamableFile {
    return new StreamableFile(this.transcripts.downloadOutput(job, filter), {
      type: JSON_LINES,
      disposition: 'attachment',
    });
  }

  @Get('logs')
  @Operation('List what the ranks printed', { pageOf: logLineSchema })
  logs(@Param('job') job: string, @Query({ schema: logsQuerySchema }) query: LogsQuery): Page<LogLine> {
    return this.transcripts.logs(job, query);
  }

  @Get('logs.txt')
  @Operation('Download the logs', { type: PLAIN_TEXT })
  downloadLogs(@Param('job') job: string, @Query({ schema: logFilterSchema }) filter: LogFilter): StreamableFile {
    return new StreamableFile(this.transcripts.downloadLogs(job, filter), {
      type: PLAIN_TEXT,
      disposition: 'attachment',
    });
  }
}
