import { z } from 'zod';

const part = z.string().nullable().optional();

export const quotaEntity = z
  .object({ user: part, clientId: part, ip: part })
  .describe('An absent part does not belong to the entity, and a null part is the default.');

export const quotaRule = z.object({ key: z.string(), value: z.number(), entity: quotaEntity });

export const identity = z.object({ user: z.string().nullable(), clientId: z.string().nullable() });
