import { z } from 'zod';
import packageJson from '@/package.json';
import type { RouteSpec } from './define-route';
import { errorBody } from './schemas';

function jsonSchema(schema: z.ZodType, io: 'input' | 'output') {
  const { $schema, ...rest } = z.toJSONSchema(schema, { io });
  return rest;
}

const json = (schema: z.ZodType) => ({
  'application/json': { schema: jsonSchema(schema, 'output') },
});

function operation(path: string, { summary, query, reply, alsoServes = [] }: RouteSpec) {
  const { properties = {}, required = [] } = jsonSchema(z.object(query), 'input');
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: { type: 'string' },
  }));
  const inQuery = Object.entries(properties).map(([name, schema]) => ({
    name,
    in: 'query',
    required: required.includes(name),
    schema,
  }));
  const files = Object.fromEntries(
    alsoServes.map((type) => [type, { schema: { type: 'string' } }]),
  );
  return {
    summary,
    parameters: [...inPath, ...inQuery],
    responses: {
      200: { description: summary, content: { ...json(reply), ...files } },
      default: { $ref: '#/components/responses/Error' },
    },
  };
}

/** Every route file under /api/v1 is in it, by being there. */
export function openApiDocument() {
  const modules = import.meta.glob(['../v1/**/route.ts', '!../v1/openapi.json/route.ts'], {
    eager: true,
  }) as Record<string, { GET: { spec: RouteSpec } }>;
  const paths = Object.entries(modules).map(([file, { GET }]) => {
    const path = file
      .replace('..', '/api')
      .replace('/route.ts', '')
      .replaceAll(/\[(\w+)\]/g, '{$1}');
    return [path, { get: operation(path, GET.spec) }] as const;
  });
  return {
    openapi: '3.1.0',
    info: { title: 'Brakelight', version: packageJson.version },
    paths: Object.fromEntries(paths.toSorted(([a], [b]) => a.localeCompare(b))),
    components: {
      responses: {
        Error: { description: 'The message names the cause.', content: json(errorBody) },
      },
    },
  };
}
