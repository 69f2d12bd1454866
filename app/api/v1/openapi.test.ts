import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { openApiDocument } from '../_lib/openapi';

const { paths } = openApiDocument({ summary: 'This document', reply: z.object({}) });
const described = Object.entries(paths).flatMap(([path, operations]) =>
  Object.keys(operations).map((method) => `${method.toUpperCase()} ${path}`),
);

/** Read from the sources, so that a handler without a schema is missed by the document alone. */
function handlersOnDisk() {
  const files = readdirSync('app', { recursive: true }).filter((file) =>
    /^(api|metrics)\/(?!\[\[).*route\.ts$/.test(file),
  );
  return files.flatMap((file) => {
    const path = `/${file.replace('/route.ts', '').replaceAll(/\[(\w+)\]/g, '{$1}')}`;
    const exported = readFileSync(`app/${file}`, 'utf8').matchAll(
      /^export (?:const|(?:async )?function) (GET|POST|PUT|PATCH|DELETE)\b/gm,
    );
    return [...exported].map(([, method]) => `${method} ${path}`);
  });
}

test('OpenAPI has every route, and no other', () => {
  expect(described.toSorted()).toEqual(handlersOnDisk().sort());
});

test('the manual lists every route', () => {
  const manual = readFileSync('docs/reference/api.md', 'utf8');
  const unlisted = Object.keys(paths).filter(
    (path) => !manual.includes(`\`${path.replace('/api/v1/clusters/{name}', '')}\``),
  );
  expect(unlisted).toEqual([]);
});

test('parameters and replies come from the schemas that the route uses', () => {
  const { parameters, responses } = paths['/api/v1/clusters/{name}/isr-events'].get;
  expect(parameters.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['name', 'from', 'topic', 'cursor']),
  );
  const { events } = responses[200].content['application/json'].schema.properties;
  expect(events.items.properties.at).toEqual({ type: 'string', format: 'date-time' });
});
