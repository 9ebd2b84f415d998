import { Controller, Delete, Param, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { openEventStream } from '../http/event-stream.ts';
import { Lifetime } from './lifetime.ts';
import { SESSION_HEADER, Sessions } from './sessions.ts';

@Controller('sessions')
export class SessionsController {
  constructor(
    private readonly lifetime: Lifetime,
    private readonly sessions: Sessions,
  ) {}

  @Post()
  begin(@Res() reply: FastifyReply): void {
    const session = this.lifetime.beginSession();
    openEventStream(reply, { [SESSION_HEADER]: session }).once('close', (): void => this.sessions.end(session));
  }

  @Delete(':session')
  end(@Param('session') session: string): Promise<{ stopping: boolean }> {
    return this.lifetime.endSession(session);
  }
}
