import { Controller, Get, Headers, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { type EventsQuery, type ServerEvent, eventsQuerySchema, serverEventSchema } from '#libs/contracts';
import { TooManyRequests } from '../auth/allowance.ts';
import { nowMs } from '../clock.ts';
import { EVENT_STREAM, openEventStream } from '../http/event-stream.ts';
import { JobQueries } from '../jobs/job-queries.ts';
import { Operation } from '../openapi/operation.ts';
import { EventLog } from './event-log.ts';

/** A client that falls this far behind is cut off, and can resume. It holds a full replay. */
const LARGEST_BACKLOG_BYTES = 4 * 2 ** 20;
const MOST_VIEWER_STREAMS = 256;

@Controller('events')
export class EventsController {
  private viewerStreams = 0;

  constructor(
    private readonly events: EventLog,
    private readonly jobs: JobQueries,
  ) {}

  @Get()
  @Operation('Follow server-sent events', { type: EVENT_STREAM, schema: serverEventSchema })
  follow(
    @Query({ schema: eventsQuerySchema }) query: EventsQuery,
    @Headers('last-event-id') lastEventId: string | undefined,
    @Res() reply: FastifyReply,
  ): void {
    const job = query.job === undefined ? undefined : this.jobs.find(query.job).id;
    if (reply.request.role === 'viewer') this.countViewer(reply);
    const send = (id: string, event: ServerEvent): void => {
      if (job !== undefined && 'job' in event && event.job !== job) return;
      if (stream.writableLength > LARGEST_BACKLOG_BYTES) stream.destroy();
      else stream.write(`id: ${id}\nevent: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    };
    const ping = (): void => send(this.events.lastId, { type: 'ping', atMs: nowMs() });
    const stream = openEventStream(reply, ping);
    stream.once('close', this.events.subscribe(send, lastEventId));
    ping();
  }

  private countViewer({ raw }: FastifyReply): void {
    if (this.viewerStreams >= MOST_VIEWER_STREAMS) {
      throw new TooManyRequests(`Viewers already have ${MOST_VIEWER_STREAMS} event streams open.`);
    }
    this.viewerStreams++;
    raw.once('close', (): number => this.viewerStreams--);
  }
}
