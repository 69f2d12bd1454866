import { randomUUID } from 'node:crypto';
import { mapValues } from 'es-toolkit';
import { z } from 'zod';
import { checkParameters } from '@/app/_lib/parameters';
import { oncePer } from '@/lib/analysis/once-per';
import { withPastedNames } from '@/lib/queries/pasted-names';
import { findCluster, type ClusterScope, type Viewer } from '@/lib/queries/scope';
import { sharedAnswer, timesOf } from '@/lib/queries/sharing/asked';
import { originOf } from '@/app/_data/origin';
import { getViewer } from '@/app/_data/viewer';
import { replyToFailure } from './errors';
import { parseInput } from './parse-input';
import { rangeQuery } from './schemas';

type PathParams = Record<string, string>;
export type QueryOf<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;
export type NoQuery = Record<never, never>;

export interface RouteSpec {
  summary: string;
  query?: z.ZodRawShape;
  reply: z.ZodType;
  /** Media types other than JSON that `load` may answer with, as a `Response`. */
  alsoServes?: string[];
}

export interface RouteDefinition<
  Shape extends z.ZodRawShape,
  Reply extends z.ZodType,
  Context,
> extends RouteSpec {
  query?: Shape;
  reply: Reply;
  load: (
    context: Context & {
      query: QueryOf<Shape>;
      params: PathParams;
      origin: string;
      method: string;
    },
  ) => Promise<z.input<Reply> | Response>;
}

export type Route = ((
  request: Request,
  context: { params: Promise<PathParams> },
) => Promise<Response>) & { spec: RouteSpec };

const NO_QUERY = {};
/** Zod compiles an object's schema at its first use. */
const schemaOf = oncePer((shape: z.ZodRawShape) => z.object(shape));

/** Every route takes `from` and `to`, and no other parameter but its own. */
export function parseQuery<Shape extends z.ZodRawShape>(
  shape: Shape | undefined,
  url: string,
): QueryOf<Shape> {
  const { searchParams } = new URL(url);
  checkParameters(searchParams, Object.keys({ ...shape, ...rangeQuery }));
  return parseInput(
    schemaOf(shape ?? NO_QUERY),
    Object.fromEntries(searchParams),
  ) as QueryOf<Shape>;
}

const replyWith = ({ reply }: RouteSpec, result: unknown): Response =>
  result instanceof Response
    ? result
    : Response.json(reply.parse(result), { headers: { 'cache-control': 'no-store' } });

/** A GET handler. Its reply passes through the schema, which drops every field that it does not name. */
export function defineRoute<Reply extends z.ZodType, Shape extends z.ZodRawShape = NoQuery>(
  definition: RouteDefinition<Shape, Reply, Viewer>,
): Route {
  async function handle(request: Request, context: { params: Promise<PathParams> }) {
    try {
      const viewer = await getViewer();
      const query = parseQuery(definition.query, request.url);
      const asked = {
        params: await context.params,
        origin: originOf(request),
        method: request.method,
      };
      return replyWith(definition, await definition.load({ ...viewer, ...asked, query }));
    } catch (error) {
      return replyToFailure(error);
    }
  }
  return Object.assign(handle, { spec: definition });
}

export interface ClusterRouteOptions {
  /** It tells of what changes with the clock or as alerts are sent, so no reply is used twice. */
  isUnshared?: boolean;
}

/**
 * A route under `/clusters/{name}`. Where it takes `at`, that is its `moment`. Those who GET the
 * same get one reply, until anything is written about the cluster.
 */
export function defineClusterRoute<Reply extends z.ZodType, Shape extends z.ZodRawShape = NoQuery>(
  definition: RouteDefinition<Shape, Reply, ClusterScope & { moment?: number }> &
    ClusterRouteOptions,
): Route {
  const shape = { ...rangeQuery, ...definition.query };
  const routeId = randomUUID();
  // A wrong cluster or range is told before what is wrong with the route's own parameters.
  const route = defineRoute({
    ...definition,
    query: mapValues<z.ZodRawShape, string, z.ZodOptional<z.ZodString>>(shape, () =>
      z.string().optional(),
    ),
    load: async ({ query: given, ...context }) => {
      const cluster = await findCluster(context, context.params.name ?? '');
      const times = timesOf({ ...context, cluster }, given);
      const scope = { ...context, cluster, ...times };
      const query = parseInput(schemaOf(shape), given);
      const load = async (asker: typeof scope) =>
        definition.load({
          ...asker,
          params: await withPastedNames(asker, context.params),
          query: (await withPastedNames(asker, query)) as QueryOf<Shape>,
        });
      if (definition.isUnshared || context.method !== 'GET') return load(scope);

      const question = [routeId, context.params, given, context.origin, times];
      const { body, ...head } = await sharedAnswer(scope, question, async (asker) => {
        const reply = replyWith(definition, await load(asker));
        const { status, headers } = reply;
        return { status, headers: [...headers], body: await reply.arrayBuffer() };
      });
      return new Response(body, head);
    },
  });
  return Object.assign(route, { spec: { ...definition, query: shape } });
}
