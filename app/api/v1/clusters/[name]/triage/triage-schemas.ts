import { z } from 'zod';
import { anyNameParam, nameParam } from '@/app/api/_lib/schemas';

const question = {
  client: anyNameParam.optional(),
  user: anyNameParam.optional(),
  topic: nameParam.optional(),
  group: anyNameParam.optional(),
};

export const triageQuery = {
  ...question,
  team: nameParam.optional().describe('Answers as it would for a member of this team.'),
  at: z
    .string()
    .optional()
    .describe('A moment for the summary to lead with. By default the range lies around it.'),
};
