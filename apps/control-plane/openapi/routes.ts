import { RequestMethod, type Type } from '@nestjs/common';
import {
  HTTP_CODE_METADATA,
  INTERCEPTORS_METADATA,
  METHOD_METADATA,
  PATH_METADATA,
  ROUTE_ARGS_METADATA,
} from '@nestjs/common/constants.js';
import { RouteParamtypes } from '@nestjs/common/enums/route-paramtypes.enum.js';
import type { z } from 'zod';
import { API_PREFIX, UNPREFIXED } from '../auth/policy.ts';
import { Idempotency } from '../http/idempotency.ts';
import { type Described, OPERATION } from './operation.ts';

/** A route as its decorators declare it. */
export interface Route extends Described {
  readonly group: string;
  readonly handler: string;
  readonly method: string;
  readonly path: string;
  readonly status: number;
  readonly body: z.ZodType | undefined;
  readonly query: z.ZodType | undefined;
  readonly headers: string[];
}

type Argument = { readonly data?: string; readonly schema?: z.ZodType };

function read<Value>(key: string | symbol, target: object): Value {
  return Reflect.getMetadata(key, target) as Value;
}

function routeOf(controller: Type, handler: string, action: object): Route {
  const method = RequestMethod[read<RequestMethod>(METHOD_METADATA, action)];
  const parts = [controller, action].map((target) => read<string>(PATH_METADATA, target));
  const path = parts.filter((part): boolean => part !== '/').join('/');
  const declared = (Reflect.getMetadata(ROUTE_ARGS_METADATA, controller, handler) ?? {}) as Record<string, Argument>;
  const argumentsOf = (kind: RouteParamtypes): Argument[] =>
    Object.entries(declared).flatMap(([key, argument]) => (key.startsWith(`${kind}:`) ? [argument] : []));
  const idempotent =
    method === 'POST' && read<Type[] | undefined>(INTERCEPTORS_METADATA, controller)?.includes(Idempotency);
  return {
    ...read<Described>(OPERATION, action),
    group: controller.name.replace(/Controller$/, ''),
    handler,
    method,
    path: `${UNPREFIXED.includes(path) ? '' : API_PREFIX}/${path}`,
    status: read<number | undefined>(HTTP_CODE_METADATA, action) ?? (method === 'POST' ? 201 : 200),
    body: argumentsOf(RouteParamtypes.BODY)[0]?.schema,
    query: argumentsOf(RouteParamtypes.QUERY)[0]?.schema,
    headers: [
      ...argumentsOf(RouteParamtypes.HEADERS).map(({ data }) => data!),
      ...(idempotent ? ['idempotency-key'] : []),
    ],
  };
}

export function routesOf(controller: Type): Route[] {
  const members = Object.entries(Object.getOwnPropertyDescriptors(controller.prototype));
  return members.flatMap(([name, { value }]): Route[] =>
    Reflect.hasMetadata(METHOD_METADATA, value as object) ? [routeOf(controller, name, value as object)] : [],
  );
}
