import { unescape } from 'node:querystring';
import { z } from 'zod';
import type { Team } from '@/lib/model/teams';
import { parseHost, parseWebAddress } from './forms/addresses';
import { choiceForm } from './forms/choice';
import { createFileForms, type FileForms, secretOf } from './forms/file-forms';
import { checked, quoted, Refusal, textForm } from './forms/form';
import { countForm } from './forms/quantities';
import { alertsSection, withKnownTeams } from './sections/alerts';
import { authSection } from './sections/auth';
import { clusterSection } from './sections/cluster';
import { retentionSection } from './sections/retention';
import { teamsSection } from './sections/teams';
import { withTeamSignIn } from './team-sign-in';

/** Gives the origin, such as `https://brakelight.example.com`. */
function parsePublicUrl(value: string): string {
  const url = parseWebAddress(value);
  if (url.href === `${url.origin}/`) return url.origin;
  throw new Refusal(
    `${quoted(value)} has more than a scheme, host and port. Brakelight is served from the root of its own host name.`,
  );
}

function checkDatabaseUrl(url: string, forms: FileForms): string {
  if (!/^postgres(ql)?:\/\//i.test(url)) {
    throw new Refusal('This must have the form postgres://user:password@host:5432/database.');
  }
  const password = (/^[^/]+\/\/[^:/]*:(.+)@/.exec(url) ?? /[?&]password=([^&]+)/.exec(url))?.[1];
  if (password) [password, unescape(password)].forEach(forms.keep);
  return url;
}

const databaseUrlIn = (forms: FileForms) =>
  checked((url: string) => checkDatabaseUrl(url.trim(), forms));

export const databaseUrlFileForm = (forms: FileForms) =>
  forms.secretFile.transform(databaseUrlIn(forms));

/** A new section is a file under sections/ and a line here. The reference and errors follow. */
export function configSchema(forms: FileForms) {
  return z
    .strictObject({
      host: textForm(parseHost).prefault('127.0.0.1').describe('Where the web server listens.'),
      port: countForm(0, 65_535).prefault(3000).describe('Its port. 0 takes any free one.'),
      publicUrl: textForm(parsePublicUrl)
        .optional()
        .describe('The address at which people reach Brakelight, for sign-in and links in alerts.'),
      dataDir: forms.path
        .optional()
        .describe("The embedded database's folder. If not set, the user's data folder."),
      databaseUrl: forms.secret
        .transform(databaseUrlIn(forms))
        .optional()
        .describe('A PostgreSQL server (15 or later) to use instead.'),
      databaseUrlFile: databaseUrlFileForm(forms)
        .optional()
        .describe('The same, read from a file.'),
      replicaUrl: forms.secret
        .transform(databaseUrlIn(forms))
        .optional()
        .describe('A streaming replica of that server, from which `brakelight web` reads.'),
      logFormat: choiceForm(['text', 'json'])
        .optional()
        .describe('`text` or `json`. If not set, text on a terminal and JSON elsewhere.'),
      clusters: z
        .array(clusterSection(forms))
        .prefault([])
        .describe('The clusters to watch. With none, `serve` shows the demo.'),
      auth: authSection(forms)
        .optional()
        .describe(
          'Who may look: these keys, or `none` for everyone. Needed on any address but loopback.',
        ),
      teams: teamsSection(forms)
        .prefault([])
        .describe('Who owns which clients, topics and groups.'),
      alerts: alertsSection(forms).prefault([]).describe('Where alerts go.'),
      retention: retentionSection.prefault({}).describe('How long history is kept.'),
    })
    .transform(
      checked(({ databaseUrl, databaseUrlFile, auth, teams, alerts, ...rest }) => ({
        ...rest,
        alerts: withKnownTeams(
          alerts,
          teams.map(({ name }) => name),
        ),
        auth: withTeamSignIn(auth, teams),
        teams: teams.map(({ tokens, signInGroups, ...team }): Team => team),
        databaseUrl: secretOf({ databaseUrl, databaseUrlFile }, 'databaseUrl'),
      })),
    );
}

export interface JsonSchema {
  description?: string;
  default?: unknown;
  required?: string[];
  properties?: Record<string, JsonSchema>;
  items?: JsonSchema;
}

export const configJsonSchema = () =>
  z.toJSONSchema(configSchema(createFileForms('.')), {
    io: 'input',
    target: 'draft-7',
  }) as JsonSchema;
