import { Controller, Delete, HttpCode, Param, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { type SessionEnd, sessionEndSchema } from '#libs/contracts';
import { EVENT_STREAM, openEventStream } from '../http/event-stream.ts';
import { Operation } from '../openapi/operation.ts';
import { Lifetime } from './lifetime.ts';
import { SESSION_HEADER, Sessions } from './sessions.ts';

@Controller('sessions')
export class SessionsController {
  constructor(
    private readonly lifetime: Lifetime,
    private readonly sessions: Sessions,
  ) {}

  @Post()
  @HttpCode(200)
  @Operation('Hold a session open, for as long as the connection', { type: EVENT_STREAM })
  begin(@Res() reply: FastifyReply): void {
    const session = this.lifetime.beginSession();
    const stream = openEventStream(reply, (open): boolean => open.write(':\n\n'), { [SESSION_HEADER]: session });
    stream.once('close', (): void => this.sessions.end(session));
  }

  @Delete(':session')
  @Operation('End a session', { schema: sessionEndSchema })
  end(@Param('session') session: string): Promise<SessionEnd> {
    return this.lifetime.endSession(session);
  }
}
