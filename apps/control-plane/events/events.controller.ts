import { Controller, Get, Headers, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { type EventsQuery, eventsQuerySchema } from '#libs/contracts';
import { openEventStream } from '../http/event-stream.ts';
import { JobQueries } from '../jobs/job-queries.ts';
import { EventLog } from './event-log.ts';

/** A client that falls this far behind is cut off, and can resume. It holds a full replay. */
const LARGEST_BACKLOG_BYTES = 4 * 2 ** 20;

@Controller('events')
export class EventsController {
  constructor(
    private readonly events: EventLog,
    private readonly jobs: JobQueries,
  ) {}

  @Get()
  stream(
    @Query({ schema: eventsQuerySchema }) query: EventsQuery,
    @Headers('last-event-id') lastEventId: string | undefined,
    @Res() reply: FastifyReply,
  ): void {
    const job = query.job === undefined ? undefined : this.jobs.find(query.job).id;
    const stream = openEventStream(reply);
    const unsubscribe = this.events.subscribe((id, event): void => {
      if (job !== undefined && event.type !== 'reset' && event.job !== job) return;
      if (stream.writableLength > LARGEST_BACKLOG_BYTES) stream.destroy();
      else stream.write(`id: ${id}\nevent: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }, lastEventId);
    stream.once('close', unsubscribe);
  }
}
