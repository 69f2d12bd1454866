import { z } from 'zod';
import type { FileForms } from '../forms/file-forms';
import { checked, commaList, listForm, quoted, Refusal, textForm } from '../forms/form';
import { plainTokensForm } from './auth';

const LONGEST_NAME = 100;

function parseName(name: string): string {
  if (name.length <= LONGEST_NAME && !/[\p{Cc},*]/u.test(name)) return name;
  throw new Refusal(
    `A team's name is one line of at most ${LONGEST_NAME} characters, with no comma and no *.`,
  );
}

// Not split at commas: the name of a certificate's user or an LDAP group holds them.
const names = listForm(textForm((name) => [name])).prefault([]);

const teamSection = (forms: FileForms) =>
  z.strictObject({
    name: textForm(parseName).describe('As pages, alerts and `triage --team` call it.'),
    clients: commaList.prefault([]).describe('Its client ids. `*` matches any text.'),
    users: names
      .transform((users) => users.map((user) => user.replace(/^User:/, '')))
      .describe('Its Kafka users. A user decides before a client id does.'),
    topics: commaList.prefault([]).describe('Its topics.'),
    consumerGroups: commaList.prefault([]).describe('Its consumer groups.'),
    signInGroups: names.describe('OIDC groups whose members see this team’s view.'),
    tokens: plainTokensForm(forms)
      .prefault([])
      .describe('Tokens that give this team’s view. With one, everybody must sign in.'),
  });

export type WrittenTeam = z.output<ReturnType<typeof teamSection>>;

export const teamsSection = (forms: FileForms) =>
  z.array(teamSection(forms)).transform(
    checked((teams) => {
      const known = teams.map(({ name }) => name.toLowerCase());
      const twice = known.findIndex((name, index) => known.indexOf(name) !== index);
      if (twice < 0) return teams;
      throw new Refusal(`Two teams are named ${quoted(teams[twice]?.name ?? '')}.`, [
        twice,
        'name',
      ]);
    }),
  );
