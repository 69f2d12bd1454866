import type { z } from 'zod';
import { getViewer } from '@/app/_data/viewer';
import { findCluster, type ClusterViewer } from '@/lib/queries/scope';
import { parseQuery } from './define-route';
import { replyToFailure } from './errors';
import { readJsonBody } from './json-body';

const CREATED = 201;

interface CreateDefinition<Body, Reply extends z.ZodType> {
  summary: string;
  body: z.ZodType<Body>;
  reply: Reply;
  create: (viewer: ClusterViewer, body: Body) => Promise<z.input<Reply>>;
}

/** A POST handler under `/clusters/{name}` that takes JSON. */
export function defineCreateRoute<Body, Reply extends z.ZodType>({
  create,
  ...spec
}: CreateDefinition<Body, Reply>) {
  async function handle(request: Request, { params }: { params: Promise<{ name: string }> }) {
    try {
      const viewer = await getViewer();
      parseQuery({}, request.url);
      const cluster = await findCluster(viewer, (await params).name);
      const made = await create({ ...viewer, cluster }, await readJsonBody(request, spec.body));
      return Response.json(spec.reply.parse(made), { status: CREATED });
    } catch (error) {
      return replyToFailure(error);
    }
  }
  return Object.assign(handle, { spec: { ...spec, status: CREATED } });
}
