import { z } from 'zod';
import { defineRoute } from '@/app/api/_lib/define-route';
import { openApiDocument } from '@/app/api/_lib/openapi';

export const GET = defineRoute({
  summary: 'This document',
  reply: z.looseObject({}),
  load: () => Promise.resolve(openApiDocument()),
});
