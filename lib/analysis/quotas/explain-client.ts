import type { ClientSummary } from '@/lib/model/history';
import {
  QUOTA_KEYS,
  QUOTA_TYPES,
  type ClientIdentity,
  type Quota,
  type QuotaChange,
  type QuotaType,
} from '@/lib/model/quota';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { say } from '@/lib/text/words';
import { wasActive } from './client-usage';
import type { QuotaSetup } from './commands';
import type { ThrottlingLookup } from './last-throttling';
import {
  ANONYMOUS,
  createLimitLookup,
  entityOfTags,
  indexQuotas,
  rankOf,
  resolveQuota,
  type Resolution,
} from './precedence';
import { planQuotaEdit, type QuotaEditPlan } from './quota-edit';
import { usageOf, type QuotaUser } from './quota-overview';
import { isHeldByAnother, peakOf, recommendLimit, type Recommendation } from './recommend-limit';

/** One kind of quota, for one client. */
export interface ClientQuota extends Resolution {
  quotaType: QuotaType;
  key: string;
  use: QuotaUser | null;
  /** What keeps the answer from being about this client alone. */
  notes: Words[];
  recommendation: Recommendation | null;
  /** Null where there is nothing to change or take back, or no rule could name this client. */
  proposal: (QuotaEditPlan & { rule: Quota }) | null;
}

interface Known {
  quotas: Quota[];
  /** Where `quotas` are those of a past moment: a command and its undo act on these. */
  presentQuotas?: Quota[];
  seen: ClientSummary[];
  bootstrap: string | null;
  setup?: QuotaSetup;
  history?: QuotaChange[];
  throttlingOf: ThrottlingLookup;
}

/**
 * `client` is a real client or, with `asTags`, the tags of a series, where an absent user is
 * unknown rather than unauthenticated.
 */
export function explainClient(client: ClientIdentity, known: Known, asTags = false): ClientQuota[] {
  const { quotas, presentQuotas = quotas } = known;
  const presentRuleOf = createLimitLookup(presentQuotas);
  return QUOTA_TYPES.map((quotaType): ClientQuota => {
    const key = QUOTA_KEYS[quotaType];
    const seriesUnder = (tags: ClientIdentity | null) =>
      known.seen.find(
        (series) =>
          series.quotaType === quotaType &&
          series.user === tags?.user &&
          (series.clientId || null) === (tags.clientId || null) &&
          wasActive(series),
      );
    const own = asTags ? seriesUnder(client) : undefined;
    const resolution = own ? resolveSeries(quotas, own) : resolveQuota(quotas, key, client);
    const series =
      own ??
      (resolution.allowance ? [resolution.allowance] : unlimitedTags(client))
        .map(seriesUnder)
        .find(Boolean);
    const present = series && presentRuleOf(series);
    const limit = present?.value ?? null;
    const throttling = series ? known.throttlingOf(series) : null;
    const recommendation = series
      ? recommendLimit({
          ...series,
          limit,
          throttling,
          heldByAnother: isHeldByAnother(series, known.seen),
        })
      : null;
    // A limit that was raised after the throttling keeps its plan, for the undo.
    const kept = throttling && recommendation?.value === limit && present;
    const canBeNamed = series && (series.user || series.clientId) && !series.grouped;
    const rule =
      kept ||
      (canBeNamed &&
        recommendation &&
        recommendation.value !== limit && {
          entity: entityOfTags(series),
          key,
          value: recommendation.value,
        });
    return {
      ...resolution,
      quotaType,
      key,
      use: series ? usageOf(series) : null,
      notes: notesOn(client, series ?? resolution.allowance, {
        rules: quotas.filter((quota) => quota.key === key),
        isSeries: own !== undefined,
      }),
      recommendation,
      proposal: rule
        ? {
            rule,
            ...planQuotaEdit(
              rule,
              { ...known, quotas: presentQuotas },
              peakOf(series?.brokers ?? []) ?? 0,
            ),
          }
        : null,
    };
  });
}

function resolveSeries(quotas: Quota[], series: ClientSummary): Resolution {
  const winner = createLimitLookup(quotas)(series);
  const hidden = indexQuotas(quotas)(QUOTA_KEYS[series.quotaType], series).filter(
    ({ entity }) => winner && (rankOf(entity) ?? 0) > (rankOf(winner.entity) ?? 0),
  );
  return { winner, hidden, allowance: winner && { user: series.user, clientId: series.clientId } };
}

/** With no rule of its own, a client is tagged by the kinds of rule that others have. */
function unlimitedTags(client: ClientIdentity): ClientIdentity[] {
  const [user, clientId] = [client.user || ANONYMOUS, client.clientId || null];
  return [
    { user, clientId },
    // Without an id, these tags would be those of whoever sends an empty one.
    ...(client.user && !clientId ? [] : [{ user: null, clientId }]),
    { user, clientId: null },
  ];
}

function notesOn(
  client: ClientIdentity,
  tags: ClientIdentity | null,
  { rules, isSeries }: { rules: Quota[]; isSeries: boolean },
): Words[] {
  const notes: Words[] = [];
  if (rules.length === 0)
    notes.push('No quota of this kind is set for anyone, so Kafka reports nothing per client.');
  if (!isSeries && !client.user && rules.some(({ entity }) => entity.user !== undefined))
    notes.push(
      `Some rules depend on the user. This answer is for a client that does not authenticate, which Kafka calls ${ANONYMOUS}.`,
    );
  if (tags?.user && !tags.clientId)
    notes.push(
      client.clientId
        ? say`A user quota hides client ids: Kafka counts ${named.client({ clientId: client.clientId })} together with the other clients of ${named.user(tags.user)}. The figures are for all of them, and its own part cannot be told.`
        : say`A user quota hides client ids: the figures are for the clients of ${named.user(tags.user)} together.`,
    );
  const idIsEmpty = !client.clientId && !(isSeries && client.user);
  if (idIsEmpty && rules.some(({ entity }) => entity.clientId !== undefined))
    notes.push(
      'This answer is for an empty client id, which matches no rule with a client part, not even the default client.',
    );
  return notes;
}
