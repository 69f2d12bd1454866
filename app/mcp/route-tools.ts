import type { CallToolResult, Tool } from '@modelcontextprotocol/sdk/types.js';
import { mapValues, omit } from 'es-toolkit';
import { z } from 'zod';
import { parseInput } from '@/app/api/_lib/parse-input';
import { replyToFailure } from '@/app/api/_lib/errors';
import { errorBody } from '@/app/api/_lib/schemas';
import { checkParameters } from '@/app/_lib/parameters';
import type { RouteTool } from './tools';

/** A model reads all that it gets, so lists come in smaller pages than over HTTP. */
const PAGE = 50;
const FOR_FILES = ['format', 'bom'];

function argumentsOf({ route, path = {}, acrossClusters }: RouteTool): z.ZodRawShape {
  const query = omit(route.spec.query ?? {}, FOR_FILES);
  return {
    ...mapValues(path, (description = '', name) =>
      name === 'cluster' && acrossClusters
        ? z.string().optional().describe(`${description} Leave it out to ask about all.`)
        : z.string().describe(description),
    ),
    ...query,
    ...('limit' in query && { limit: z.int().min(1).default(PAGE) }),
  };
}

export const describeTool = (name: string, tool: RouteTool): Tool => ({
  name,
  description: [`${tool.route.spec.summary}.`, tool.hint].filter(Boolean).join(' '),
  inputSchema: z.toJSONSchema(z.strictObject(argumentsOf(tool)), {
    io: 'input',
    target: 'draft-7',
  }) as Tool['inputSchema'],
  annotations: { readOnlyHint: true, openWorldHint: false },
});

/** Models send a number for a text, and null for what they mean to leave out. */
const givenArguments = z.record(
  z.string(),
  z.union([z.string(), z.number(), z.null()], 'Expected a text or a number'),
);

function ask(tool: RouteTool, given: unknown, url: string): Promise<Response> {
  const known = argumentsOf(tool);
  const query = new URLSearchParams('limit' in known ? { limit: String(PAGE) } : {});
  for (const [name, value] of Object.entries(parseInput(givenArguments, given))) {
    if (value !== null) query.set(name, String(value));
  }
  checkParameters(query, Object.keys(known));
  const { cluster: name, id = '' } = parseInput(
    z.object(mapValues(tool.path ?? {}, (_, key) => known[key] as z.ZodType<string | undefined>)),
    Object.fromEntries(query),
  );
  for (const key of Object.keys(tool.path ?? {})) query.delete(key);
  const route = name === undefined ? (tool.acrossClusters ?? tool.route) : tool.route;
  // The route finds its viewer in the headers of the request that is being served.
  return route(new Request(new URL(`?${query.toString()}`, url)), {
    params: Promise.resolve({ ...(name !== undefined && { name }), id }),
  });
}

export async function callTool(
  tool: RouteTool,
  given: unknown,
  url: string,
): Promise<CallToolResult> {
  const reply = await Promise.resolve()
    .then(() => ask(tool, given, url))
    .catch(replyToFailure);
  const body = (await reply.json()) as Record<string, unknown>;
  const text = reply.ok ? JSON.stringify(body) : errorBody.parse(body).error.message;
  const content = [{ type: 'text' as const, text }];
  return reply.ok ? { content, structuredContent: body } : { content, isError: true };
}
