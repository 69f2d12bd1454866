import { z } from 'zod';
import { defineRoute } from '@/app/api/_lib/define-route';
import { openApiDocument } from '@/app/api/_lib/openapi';

const spec = { summary: 'This document', reply: z.looseObject({}) };

export const GET = defineRoute({ ...spec, load: () => Promise.resolve(openApiDocument(spec)) });
