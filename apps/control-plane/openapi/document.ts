import type { Type } from '@nestjs/common';
import { z } from 'zod';
import * as contracts from '#libs/contracts';
import { roleNeeded } from '../auth/policy.ts';
import { VERSION } from '../version.ts';
import { type Route, routesOf } from './routes.ts';

type JsonSchema = z.core.JSONSchema.BaseSchema;

const PATH_PARAMETERS: Record<string, object> = {
  job: { description: "The job's id, or a name that only it has.", schema: { type: 'string' } },
  wave: { schema: { type: 'integer', minimum: 1 } },
  session: { schema: { type: 'string' } },
};

const HEADERS: Record<string, string> = {
  'idempotency-key': 'Calls with the same key take effect once, and get the same answer.',
  'last-event-id': 'The id of the last event received, to go on from there.',
  'wavemark-session': 'A session whose end suspends the job.',
};

/** Each schema that the contracts export goes by its own name: `waveDetailSchema` is `WaveDetail`. */
function nameOf(schema: z.ZodType): string | undefined {
  const [name] = Object.entries(contracts).find(([, exported]): boolean => exported === schema) ?? [];
  return name?.replace(/^./, (first): string => first.toUpperCase()).replace(/Schema$/, '');
}

function toJsonSchema(schema: z.ZodType, io: 'input' | 'output'): JsonSchema {
  const { $schema: _dialect, ...converted } = z.toJSONSchema(schema, {
    io,
    override({ jsonSchema }): void {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return converted;
}

function parametersOf({ path, query, headers }: Route): object[] {
  const inPath = [...path.matchAll(/:(\w+)/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    ...PATH_PARAMETERS[name],
  }));
  // As they are once read, for on the way in they are all strings.
  const fields = Object.entries(query ? toJsonSchema(query, 'output').properties! : {}) as [string, JsonSchema][];
  return [
    ...inPath,
    ...fields.map(([name, { description, ...schema }]) => ({ name, in: 'query', description, schema })),
    ...headers.map((name) => ({ name, in: 'header', description: HEADERS[name], schema: { type: 'string' } })),
  ];
}

/** The named schemas that the operations refer to. */
class Components {
  readonly schemas: Record<string, JsonSchema> = {};

  refer(schema: z.ZodType, io: 'input' | 'output' = 'output'): JsonSchema {
    const name = nameOf(schema);
    if (name === undefined) return toJsonSchema(schema, io);
    this.schemas[name] ??= toJsonSchema(schema, io);
    return { $ref: `#/components/schemas/${name}` };
  }

  pageOf(item: z.ZodType): JsonSchema {
    const page = toJsonSchema(contracts.pageSchema.unwrap(), 'output');
    return { ...page, properties: { ...page.properties, items: { type: 'array', items: this.refer(item) } } };
  }
}

function operationOf(route: Route, components: Components): object {
  const { group, handler, method, path, summary, status, body, schema, pageOf, type } = route;
  const answer = pageOf ? components.pageOf(pageOf) : schema && components.refer(schema);
  const needed = roleNeeded(method, path);
  return {
    operationId: `${group.toLowerCase()}.${handler}`,
    tags: [group],
    summary,
    description: needed === 'operator' ? 'Needs the operator token.' : undefined,
    security: needed === 'anyone' ? [] : undefined,
    parameters: parametersOf(route),
    requestBody: body && {
      required: !body.safeParse(undefined).success,
      content: { 'application/json': { schema: components.refer(body, 'input') } },
    },
    responses: {
      [status]: {
        description: 'Done.',
        content: (answer ?? type) && { [type ?? 'application/json']: { schema: answer } },
      },
      default: {
        description: 'Refused or failed.',
        content: { 'application/problem+json': { schema: components.refer(contracts.problemSchema) } },
      },
    },
  };
}

/** OpenAPI 3.1, from the controllers' decorators and the schemas that check their requests and type their answers. */
export function buildDocument(controllers: readonly Type[]): object {
  const components = new Components();
  const paths: Record<string, Record<string, object>> = {};
  for (const route of controllers.flatMap(routesOf)) {
    (paths[route.path.replaceAll(/:(\w+)/g, '{$1}')] ??= {})[route.method.toLowerCase()] = operationOf(
      route,
      components,
    );
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Wavemark', version: VERSION, description: 'Times are milliseconds since 1970.' },
    security: [{ token: [] }],
    paths,
    components: { schemas: components.schemas, securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
  };
}
