import { STATUS_CODES } from 'node:http';
import {
  type ArgumentsHost,
  BadRequestException,
  Catch,
  type ExceptionFilter,
  HttpException,
  StandardSchemaValidationPipe,
} from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { ProgramError } from '#libs/bundler';
import type { Problem } from '#libs/contracts';
import { logFailure } from '../log.ts';

const MOST_FIELDS_LISTED = 10;

type FieldErrors = NonNullable<Problem['errors']>;

export class InvalidRequest extends BadRequestException {
  constructor(readonly errors: FieldErrors) {
    super(errors.map(({ field, message }): string => (field === '' ? message : `${field}: ${message}`)).join('; '));
  }
}

export const requestValidation = new StandardSchemaValidationPipe({
  exceptionFactory: (issues): InvalidRequest =>
    new InvalidRequest(
      issues
        .slice(0, MOST_FIELDS_LISTED)
        .map(({ path = [], message }) => ({ field: (path as PropertyKey[]).join('.'), message })),
    ),
});

export function statusOf(error: Error): number {
  if (error instanceof HttpException) return error.getStatus();
  // Fastify's own errors, such as a body that is too large, carry their status.
  return error instanceof ProgramError ? 400 : ((error as { statusCode?: number }).statusCode ?? 500);
}

/** Answers with RFC 9457 problem details. */
export function sendProblem(error: Error, reply: FastifyReply): void {
  const status = statusOf(error);
  if (status === 500) logFailure('request failed', error, { method: reply.request.method, url: reply.request.url });
  if (status === 429) reply.header('retry-after', 1);
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  const problem: Problem = {
    type: 'about:blank',
    title: STATUS_CODES[status]!,
    status,
    detail: error.message,
    errors: error instanceof InvalidRequest ? error.errors : undefined,
  };
  void reply.status(status).type('application/problem+json').send(JSON.stringify(problem));
}

@Catch()
export class ProblemFilter implements ExceptionFilter<Error> {
  catch(error: Error, host: ArgumentsHost): void {
    sendProblem(error, host.switchToHttp().getResponse());
  }
}
