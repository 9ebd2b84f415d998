import { createHash } from 'node:crypto';
import {
  BadRequestException,
  type CallHandler,
  type ExecutionContext,
  Injectable,
  type NestInterceptor,
  UnprocessableEntityException,
} from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { type Observable, from, lastValueFrom } from 'rxjs';
import { Database, type Reply } from '#libs/database';
import { logFailure } from '../log.ts';
import { Turns } from '../turns.ts';
import { RawJson, toJsonText } from './json.ts';

const LONGEST_KEY = 255;

/** Answers a repeated POST with its first answer. A refusal changes nothing, so it is not remembered. */
@Injectable()
export class Idempotency implements NestInterceptor {
  private readonly turns = new Turns();

  constructor(private readonly database: Database) {}

  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const { method, url, body, headers } = context.switchToHttp().getRequest<FastifyRequest>();
    const key = headers['idempotency-key'];
    if (method !== 'POST' || typeof key !== 'string') return next.handle();
    if (key === '' || key.length > LONGEST_KEY) {
      throw new BadRequestException(`An Idempotency-Key has 1 to ${LONGEST_KEY} characters.`);
    }
    const fingerprint = createHash('sha256')
      .update(JSON.stringify([url, body]))
      .digest('hex');
    return from(
      this.turns.take(key, async (): Promise<RawJson> => {
        const reply = this.database.replies.find(key, Date.now()) ?? (await this.answer(key, fingerprint, next));
        if (reply.fingerprint === fingerprint) return new RawJson(reply.body);
        throw new UnprocessableEntityException('This Idempotency-Key was used for another request. Use a new key.');
      }),
    );
  }

  private async answer(key: string, fingerprint: string, next: CallHandler): Promise<Reply> {
    const reply = { fingerprint, body: toJsonText(await lastValueFrom(next.handle())) };
    await this.database
      .write('saveReply', { ...reply, key, atMs: Date.now() })
      // The call has taken effect, and an error would invite the very repeat that the key is meant to prevent.
      .catch((error: unknown): void => logFailure('An idempotency key was not stored', error));
    return reply;
  }
}
