import { createHash } from 'node:crypto';
import {
  BadRequestException,
  type CallHandler,
  ConflictException,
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
import { statusOf } from './problems.ts';

const LONGEST_KEY = 255;

function repeat(earlier: Reply, fingerprint: string): string {
  if (earlier.fingerprint !== fingerprint) {
    throw new UnprocessableEntityException('This Idempotency-Key was used for another request. Use a new key.');
  }
  if (earlier.body !== null) return earlier.body;
  throw new ConflictException(
    'The first call with this Idempotency-Key was cut short, and may have taken effect. Look, and then use a new key.',
  );
}

/**
 * Answers a repeated POST with its first answer, waiting for that if need be. A refusal changes nothing, so it is not
 * remembered.
 */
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
    return from(this.turns.take(key, async () => new RawJson(await this.answer(key, fingerprint, next))));
  }

  private async answer(key: string, fingerprint: string, next: CallHandler): Promise<string> {
    const earlier = this.database.replies.find(key, Date.now());
    if (earlier) return repeat(earlier, fingerprint);
    const save = (body: string | null): Promise<void> =>
      this.database.write('saveReply', { key, fingerprint, body, atMs: Date.now() });
    // Claimed first, so that not even a crash between the effect and its record lets a repeat act again.
    await save(null);
    const answer = await lastValueFrom(next.handle()).catch(async (error: Error): Promise<never> => {
      if (statusOf(error) !== 500) await this.database.write('forgetReply', key);
      throw error;
    });
    const body = toJsonText(answer);
    // The call has taken effect, so its caller must get the answer.
    await save(body).catch((error: unknown): void => logFailure('answer to idempotency key not stored', error));
    return body;
  }
}
