import { pick } from 'es-toolkit';
import type { Advice } from '@/lib/model/finding';
import { QUOTA_KEYS } from '@/lib/model/quota';
import { ownerOf, type Team } from '@/lib/model/teams';
import { SECOND_MS } from '@/lib/model/time-range';
import { formatDuration, formatShare, formatUsage } from '@/lib/model/units';
import { capital, say } from '@/lib/text/words';
import { createLimitLookup, entityOfTags } from '../../quotas/precedence';
import { adviceOf, planQuotaEdit } from '../../quotas/quota-edit';
import { NEAR_QUOTA_SHARE, type PressedClient } from '../quota-pressure';
import type { FoundAction, ReviewFigures } from '../review';
import { subjectOfClient } from '@/lib/model/finding';
import { describeClient } from '../wording';

/** The table has the others. */
const MOST_ACTIONS = 5;
const NOTABLE_SECONDS = 300;

export type KnownQuotas = Parameters<typeof planQuotaEdit>[1];

function adviceFor(client: PressedClient, known: KnownQuotas): Advice[] {
  const { proposal, quota, quotaType, clientId, user } = client;
  if (!proposal) return [{ text: 'Its usage was not measured, so no limit can be proposed.' }];
  if (proposal.value === createLimitLookup(known.quotas)(client)?.value)
    return [{ text: proposal.reason }];
  const text = say`Proposed limit: ${formatUsage(quotaType, proposal.value)} on each broker. ${proposal.reason}`;
  // Without the present limit there is no undo, and an empty id has no entity of its own.
  if (quota === null || !(clientId || user)) return [{ text }];
  const rule = { entity: entityOfTags(client), key: QUOTA_KEYS[quotaType], value: proposal.value };
  // Resolving every client of a large cluster is slow, and only those of these names can change.
  const seen = known.seen.filter(
    (other) =>
      !(clientId && other.clientId && other.clientId !== clientId) &&
      !(user && other.user && other.user !== user),
  );
  return [adviceOf(text, planQuotaEdit(rule, { ...known, seen }, client.peakUsage ?? 0))];
}

function actionFor(client: PressedClient, known: KnownQuotas, teams: readonly Team[]): FoundAction {
  const { quotaType, throttledSeconds, throttlingMeasured, peakUsage, quota } = client;
  const show = (value: number | null) =>
    value === null ? 'not known' : formatUsage(quotaType, value);
  const throttledFor = formatDuration(throttledSeconds * SECOND_MS);
  const otherwise = throttlingMeasured ? 'not at all' : 'not known';
  const state =
    throttledSeconds > 0
      ? `was throttled for ${throttledFor}`
      : `peaked at ${formatShare((peakUsage ?? 0) / (quota ?? 1))} of its quota`;
  return {
    kind: 'quota',
    severity: throttledSeconds >= NOTABLE_SECONDS ? 'warning' : 'info',
    subject: subjectOfClient(client),
    summary: say`${capital(describeClient(client))} ${state}.`,
    evidence: [
      { label: 'Limit on each broker', observed: show(quota) },
      {
        label: 'Peak on one broker',
        observed: show(peakUsage),
        threshold: `${formatShare(NEAR_QUOTA_SHARE)} of the limit`,
      },
      { label: 'Throttled', observed: throttledSeconds > 0 ? throttledFor : otherwise },
    ],
    advice: adviceFor(client, known),
    concerns: [{ kind: 'quota', client: pick(client, ['clientId', 'user', 'quotaType']) }],
    team: ownerOf.client(teams, client),
  };
}

export const quotaActions = (
  { pressedClients }: ReviewFigures,
  known: KnownQuotas,
  teams: readonly Team[],
): FoundAction[] =>
  pressedClients
    .filter(({ expected }) => !expected)
    .slice(0, MOST_ACTIONS)
    .map((client) => actionFor(client, known, teams));
