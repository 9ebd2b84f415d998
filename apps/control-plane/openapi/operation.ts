import { SetMetadata } from '@nestjs/common';
import type { z } from 'zod';

export const OPERATION = Symbol('operation');

/** What a call gives when it succeeds. With none of these, it has no body. */
export interface Answer {
  readonly schema?: z.ZodType;
  readonly pageOf?: z.ZodType;
  /** The media type, if it is not JSON. */
  readonly type?: string;
}

export interface Described extends Answer {
  readonly summary: string;
}

/** Tells the OpenAPI document what Nest's own decorators do not. */
export function Operation(summary: string, answer?: Answer): MethodDecorator {
  return SetMetadata(OPERATION, { summary, ...answer } satisfies Described);
}
