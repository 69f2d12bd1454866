import { difference, maxBy, uniq } from 'es-toolkit';
import { z } from 'zod';
import { isExpectedClient } from '@/lib/analysis/expected';
import { groupBy } from '@/lib/analysis/group-by';
import {
  countLive,
  firstLiveBroker,
  quotaCommand,
  withCommands,
} from '@/lib/analysis/quotas/commands';
import { afterEdits, editThatLowered, editThatRaised } from '@/lib/analysis/quotas/limit-edits';
import { describeLeastLimit, formatLeastLimit } from '@/lib/analysis/quotas/oversized-batch';
import { createLimitLookup } from '@/lib/analysis/quotas/precedence';
import { doubtAbout } from '@/lib/analysis/quotas/quota-edit';
import { pluginWarning } from '@/lib/analysis/quotas/quota-settings';
import { findQuota } from '@/lib/analysis/quotas/reach';
import { hotBrokers, limitToTry, type Throttling } from '@/lib/analysis/quotas/recommend-limit';
import { throttleAdvice } from '@/lib/analysis/quotas/throttle-advice';
import { subjectOfClient, type Advice, type Finding } from '@/lib/model/finding';
import {
  clientSeriesKey,
  QUOTA_KEYS,
  QUOTA_TYPES,
  type Quota,
  type QuotaChange,
  type QuotaType,
} from '@/lib/model/quota';
import type { ClientSample, NodeSample } from '@/lib/model/samples';
import { MINUTE_MS, type TimeRange } from '@/lib/model/time-range';
import { formatCount, formatList } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { ARE, capital, IS, quantity, say, time, verb } from '@/lib/text/words';
import {
  defineCause,
  type Brief,
  type BrokerView,
  type Condition,
  type Judge,
  type OpenFindings,
  type Poll,
  type Sequel,
  type Told,
  type Trouble,
} from './cause';
import { judgeable } from './shared/each-broker';
import { figure, figureLine, sourceOf } from './shared/evidence';
import { quota, quotaEntity } from './shared/quota-facts';
import {
  createRefusedBatches,
  heldByBatch,
  refusedBatch,
  type RefusedBatchLookup,
} from './shared/refused-batches';
import { createUnshownClients, LEAST_MEAN_DELAY_MS } from './shared/unshown-clients';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'client-throttled': never;
  }
}

/** Past this many at once, the rest share one finding. Their series are all still stored. */
const MOST_NAMED = 100;
const MOST_RULES = 20;
/** Throttling that begins this soon after its limit was lowered is put down to that edit. */
const FOLLOWS_EDIT_MS = 2 * MINUTE_MS;
/** Kafka goes on showing a delay for this long after the last one. */
const LINGER_MS = MINUTE_MS;
/** The answer with the quotas may come a moment after the scrape that shows their effect. */
const QUOTAS_LATE_MS = 2_500;
const AT_LIMIT = 0.9;
/** More than a gap between polls may span. */
const FADED_POLLS = 3;

const METRICS = {
  produce: ['produceThrottleTime', 'produceByteRate'],
  fetch: ['fetchThrottleTime', 'fetchByteRate'],
  request: ['requestThrottleTime', 'requestThreadPercent'],
  mutation: ['mutationThrottleTime', 'mutationRate'],
} as const;

const oneClient = z.object({
  who: z.literal('client'),
  quotaType: z.enum(QUOTA_TYPES),
  user: z.string().nullable(),
  clientId: z.string().nullable(),
  /** Every broker that reports the client, the longest delay first. */
  brokers: z.array(z.object({ id: z.number(), usage: figure, delayMs: figure })),
  /** In the quota's unit; null where no quota that could be read matches. */
  limit: figure,
  rule: quotaEntity.nullable(),
  /** The other rules that could govern the same clients. */
  otherRules: z.array(quota),
  /** The edit that it began with, or that lowered its limit while it held. */
  edit: z
    .object({
      at: z.number(),
      entity: quotaEntity,
      before: figure,
      after: figure,
      madeItWorse: z.boolean(),
    })
    .nullable(),
  /** When the limit was raised, while delays from before are still being served. */
  raisedAt: figure,
  /** Set where it gets nothing, as its next batch is more than its whole allowance. */
  batch: refusedBatch.optional(),
  liveBrokers: z.number(),
  bootstrap: z.string().nullable(),
  plugin: z.string().nullable(),
});
type OneClient = z.infer<typeof oneClient>;

const SIGNS = {
  muted: ['Muted connections', 'count'],
  produceMean: ['Produce delay (mean)', 'ms'],
  produceP99: ['Produce delay (p99)', 'ms'],
  fetchConsumerMean: ['Fetch delay (mean)', 'ms'],
  fetchConsumerP99: ['Fetch delay (p99)', 'ms'],
  connection: ['Connection delay', 'ms'],
} as const;

const sign = z.object({
  broker: z.number(),
  sign: z.enum(Object.keys(SIGNS) as (keyof typeof SIGNS)[]),
  value: z.number(),
});
type Sign = z.infer<typeof sign>;

const schema = z.discriminatedUnion('who', [
  oneClient,
  z.object({ who: z.literal('others'), count: z.number() }),
  z.object({ who: z.enum(['unnamed', 'ip']), brokers: z.array(z.number()), signs: z.array(sign) }),
]);
type Facts = z.infer<typeof schema>;

const BROKER_QUOTA_TYPES = ['produce', 'fetch', 'request'] as const;

/** Null where the quotas cannot be read, or a plugin may enforce others. */
function listedQuotas({ cluster, gaps }: Poll) {
  const { quotas, brokerConfigs } = cluster;
  const vanilla = brokerConfigs.size > 0 && !pluginWarning(brokerConfigs.values());
  return vanilla && !gaps.quotas ? quotas : null;
}

const hasQuota = (poll: Poll, type: QuotaType): boolean | null =>
  listedQuotas(poll)?.some(({ key }) => key === QUOTA_KEYS[type]) ?? null;

function hasClientTraffic({ signals }: NodeSample, type: QuotaType): boolean {
  if (type === 'fetch') return Boolean(signals.bytesOutPerSec);
  // Committed offsets count as bytes in too, though no producer sends them.
  return (
    type === 'produce' && Boolean(signals.bytesInPerSec) && signals.produceRequestsPerSec !== 0
  );
}

/**
 * A kind without series either has no quota or is dropped by the rules, and only the quotas can say
 * which. Delays of zero on the broker cannot: a busy neighbour's requests hide those of a slow client.
 */
function mayBeDropped(node: NodeSample, type: QuotaType, { cluster, gaps }: Poll): boolean {
  if (!node.unproven?.includes(METRICS[type][0])) return false;
  if (!cluster.quotas || gaps.quotas) return true;
  const traffic = type === 'fetch' ? node.signals.bytesOutPerSec : node.signals.bytesInPerSec;
  const mayHaveClients = traffic === null || hasClientTraffic(node, type);
  return mayHaveClients && cluster.quotas.some(({ key }) => key === QUOTA_KEYS[type]);
}

/** The kinds of throttling that could exist on this broker without showing per client. */
function hiddenQuotaTypes(node: NodeSample, poll: Poll) {
  const plugin = pluginWarning(poll.cluster.brokerConfigs.values()) !== null;
  return BROKER_QUOTA_TYPES.filter((type) => {
    const exists = hasQuota(poll, type);
    if (exists === false) return false;
    if (node.dropped.includes(`${type}ThrottleTime`)) return true;
    if (mayBeDropped(node, type, poll)) return true;
    // Under any quota of a kind, every client with such traffic has a series.
    const dueSeries = (exists || plugin) && hasClientTraffic(node, type);
    return dueSeries && !node.clients.some(({ quotaType }) => quotaType === type);
  });
}

const mutesSomeone = ({ signals, clients }: NodeSample) =>
  Boolean(signals.mutedConnections) && clients.every(({ throttleMs }) => throttleMs === 0);

/** Rules that show some kinds of client nearly always show all, so a kind without series has probably no quota. */
function probablyUnset(now: NodeSample, poll: Poll) {
  if (poll.cluster.quotas || now.clients.length === 0) return [];
  return BROKER_QUOTA_TYPES.filter(
    (type) => mayBeDropped(now, type, poll) && !now.dropped.includes(`${type}ThrottleTime`),
  );
}

function whyProbablyUnset(now: NodeSample, poll: Poll): string | null {
  const types = probablyUnset(now, poll);
  return types.length > 0
    ? `the exporter shows no client for ${formatList(types)} quotas, probably because none is set`
    : null;
}

function whyBlind(now: NodeSample, poll: Poll): string | null {
  const hidden = difference(hiddenQuotaTypes(now, poll), probablyUnset(now, poll));
  if (
    hidden.length > 0 &&
    !poll.cluster.quotas &&
    hidden.every((type) => mayBeDropped(now, type, poll))
  ) {
    return `the exporter shows no client for ${formatList(hidden)} quotas, and nothing says whether there is no such quota or its rules drop them. The Setup page says how to settle that`;
  }
  if (hidden.length > 0) {
    const showsSome = now.clients.some(({ quotaType }) =>
      hidden.some((type) => type === quotaType),
    );
    return `the exporter does not show ${formatList(hidden)} throttling ${showsSome ? 'for every' : 'per'} client. The Setup page has the rules to add`;
  }
  if (mutesSomeone(now)) return 'a quota holds back a connection, and nothing shows whose';
  const impossible = now.clients.some(({ throttleMs }) => throttleMs === null);
  return impossible ? 'the exporter shows no possible throttle time for some client' : null;
}

function mutationBlindSpots(poll: Poll) {
  const seen = poll.nodes.some(
    ({ role, status, dropped, unproven = [], signals }) =>
      status === 'read' &&
      ![...dropped, ...unproven].includes('mutationThrottleTime') &&
      (role === 'controller' || signals.offlinePartitions !== null),
  );
  if (seen || !hasQuota(poll, 'mutation')) return [];
  const summary =
    'Cannot see throttling of topic and partition changes: it happens on the controller, whose metrics are not read.';
  return [{ summary, brokers: [], essential: false }];
}

const hasLostClients = ({ lost }: NodeSample) =>
  BROKER_QUOTA_TYPES.some((type) => lost.includes(`${type}ThrottleTime`));

/** A client whose lines have gone from a page has not been seen to recover. */
function isOutOfSight({ quotaType, subject, reach }: Trouble, poll: Poll): boolean {
  if (!quotaType)
    return poll.nodes.some((node) => reach.brokers.includes(node.nodeId) && hasLostClients(node));
  const key = clientSeriesKey({
    quotaType,
    user: subject.user ?? null,
    clientId: subject.clientId || null,
  });
  return poll.nodes
    .filter(({ nodeId, status }) => status === 'read' && reach.brokers.includes(nodeId))
    .some((node) => {
      const own = node.clients.find((client) => clientSeriesKey(client) === key);
      if (own) return own.throttleMs === null || mutesSomeone(node);
      const hidden: QuotaType[] = hiddenQuotaTypes(node, poll);
      return hidden.includes(quotaType) || node.lost.includes(METRICS[quotaType][0]);
    });
}

interface OnBroker {
  id: number;
  client: ClientSample;
}

const delayOn = (broker: number, facts: Facts | null) =>
  facts?.who === 'client' ? facts.brokers.find(({ id }) => id === broker)?.delayMs : undefined;

/**
 * One delay can be far longer than the mean, and a client that sits it out looks as if it had
 * stopped. It is still throttled while its broker mutes a connection that can be nobody else's.
 */
function withMutedClient(node: NodeSample, poll: Poll, open: OpenFindings<Facts>): NodeSample {
  const { nodeId, clients } = node;
  if (!mutesSomeone(node)) return node;
  const [only, another] = clients.flatMap((client) => {
    const throttleMs = delayOn(nodeId, open.factsOf(clientSeriesKey(client)));
    return throttleMs ? { client, throttleMs } : [];
  });
  if (!only || another || hiddenQuotaTypes(node, poll).length > 0) return node;
  const muted = { ...only.client, throttleMs: only.throttleMs };
  return { ...node, clients: clients.map((client) => (client === only.client ? muted : client)) };
}

/** The limit that imposed the delays: after a raise, the old one until they have been served. */
function limitAtWork(current: Quota | null, was: OneClient | null, places: OnBroker[], poll: Poll) {
  const now = { limit: current?.value ?? null, rule: current?.entity ?? null, raisedAt: null };
  if (!was || was.limit === null || (now.limit ?? Infinity) <= was.limit) return now;
  const raisedAt = was.raisedAt ?? poll.at;
  const delayMs = was.brokers[0]?.delayMs ?? 0;
  const hasNewDelay = places.some(
    ({ id, client }) =>
      client.throttleMs && client.usage !== 0 && client.throttleMs !== delayOn(id, was),
  );
  const isServed = hasNewDelay && poll.at - raisedAt > delayMs + poll.intervalMs;
  const atNewLimit = places.some(
    ({ client }) => (client.usage ?? 0) >= AT_LIMIT * (now.limit ?? Infinity),
  );
  return isServed || atNewLimit ? now : { limit: was.limit, rule: was.rule, raisedAt };
}

function namedThrottling(
  poll: Poll,
  open: OpenFindings<Facts>,
  edits: QuotaChange[],
  refusedOn: RefusedBatchLookup,
): Condition<Facts>[] {
  const nodes = poll.nodes.map((node) => withMutedClient(node, poll, open));
  const held = nodes.flatMap(({ clients }) => clients.filter(({ throttleMs }) => throttleMs));
  if (held.length === 0) return [];
  const throttled = new Set(held.map(clientSeriesKey));
  const ids = new Set(held.map(({ clientId }) => clientId));
  const reported = nodes.flatMap(({ nodeId: id, clients }) =>
    clients
      .filter((client) => ids.has(client.clientId) && throttled.has(clientSeriesKey(client)))
      .map((client) => ({ id, client })),
  );
  const series = [...groupBy(reported, ({ client }) => clientSeriesKey(client))].sort(
    ([a], [b]) => Number(open.has(b)) - Number(open.has(a)),
  );
  const { brokers: known, brokerConfigs } = poll.cluster;
  const quotas = poll.cluster.quotas ?? [];
  const limitOf = createLimitLookup(quotas);
  const setUp = {
    liveBrokers: countLive(known),
    bootstrap: firstLiveBroker(known),
    plugin: pluginWarning(brokerConfigs.values()),
  };
  const throttledOn = (places: OnBroker[]) =>
    places.filter(({ client }) => client.throttleMs).map(({ id }) => id);

  const conditions = series.slice(0, MOST_NAMED).map(([key, places]): Condition<Facts> => {
    const { quotaType, user, clientId } = places[0].client;
    const identity = { quotaType, user, clientId };
    const earlier = open.factsOf(key);
    const was = earlier?.who === 'client' ? earlier : null;
    const atWork = limitAtWork(limitOf(identity), was, places, poll);
    const [only, another] = throttledOn(places);
    const brokers = places
      .map(({ id, client }) => ({ id, usage: client.usage, delayMs: client.throttleMs }))
      .sort((a, b) => (b.delayMs ?? 0) - (a.delayMs ?? 0));
    const delayMs = brokers[0]?.delayMs ?? 0;
    const lowered = editThatLowered(identity, quotas, edits);
    const batch = maxBy(
      throttledOn(places).flatMap((id) => refusedOn(id, identity) ?? []),
      ({ bytes }) => bytes,
    );
    const mayGovern = ({ key: quotaKey, entity }: Quota) =>
      quotaKey === QUOTA_KEYS[quotaType] &&
      (!user || !entity.user || entity.user === user) &&
      (!clientId || !entity.clientId || entity.clientId === clientId);
    return {
      key,
      severity: 'info',
      subject: { ...subjectOfClient(identity), ...(another === undefined && { broker: only }) },
      quotaType,
      reach: { brokers: throttledOn(places), topics: null },
      // Of polls with the same delay, one that still shows usage is the better evidence.
      intensity: delayMs + (brokers[0]?.usage ? 0.001 : 0),
      delayMs,
      facts: {
        who: 'client',
        ...identity,
        brokers,
        ...atWork,
        ...(batch && { batch }),
        otherRules: quotas
          .filter((one) => mayGovern(one) && one !== limitOf(identity))
          .slice(0, MOST_RULES),
        edit:
          was?.limit === atWork.limit
            ? was.edit
            : lowered && { ...lowered, madeItWorse: was !== null },
        ...setUp,
      },
    };
  });
  const others = series.slice(MOST_NAMED).map(([, places]) => places);
  if (others.length === 0) return conditions;
  return conditions.concat({
    key: 'others',
    severity: 'info',
    subject: {},
    reach: { brokers: uniq(others.flatMap(throttledOn)), topics: null },
    intensity: others.length,
    expected: others.every(([{ client }]) => isExpectedClient(client, poll.expected.clients)),
    facts: { who: 'others', count: others.length },
  });
}

/** Signs that name no client. A percentile lingers, so it counts only where there is no mean. */
function signsOfThrottling({ id: broker, now: { signals } }: BrokerView): Sign[] {
  const delays = (['produce', 'fetchConsumer'] as const).map((request) => {
    const mean = signals[`${request}ThrottleMeanMs`];
    return mean === null
      ? ([`${request}P99`, signals[`${request}ThrottleP99Ms`]] as const)
      : ([`${request}Mean`, mean >= LEAST_MEAN_DELAY_MS ? mean : null] as const);
  });
  return [['muted', signals.mutedConnections] as const, ...delays].flatMap(([sign, value]) =>
    value ? { broker, sign, value } : [],
  );
}

/** Where a client was being throttled when its lines went, these signs are no news. */
function unnamedThrottling(poll: Poll, namedOn: number[]): Condition<Facts>[] {
  const hidden = poll.brokers.filter(
    ({ now }) =>
      !now.clients.some(({ throttleMs }) => throttleMs) &&
      hiddenQuotaTypes(now, poll).length > 0 &&
      !(hasLostClients(now) && namedOn.includes(now.nodeId)),
  );
  const signs = hidden.flatMap(signsOfThrottling);
  const brokers = uniq(signs.map(({ broker }) => broker));
  if (brokers.length === 0) return [];
  return [
    {
      key: 'unnamed',
      severity: 'info',
      subject: brokers.length === 1 ? { broker: brokers[0] } : {},
      reach: { brokers, topics: null },
      facts: { who: 'unnamed', brokers, signs: signs.slice(0, 10) },
    },
  ];
}

function judge(): Judge<Facts> {
  let edits: QuotaChange[] = [];
  const brokersOf = new Map<string | undefined, number[]>();
  const findRefusedBatches = createRefusedBatches();
  const findUnshown = createUnshownClients();
  let lastSignAt: number | undefined;

  /** Signs that fade are no recovery. The finding goes out of sight, and then ends with its end unseen. */
  function hasOnlyFaded({ key, reach }: Trouble, poll: Poll): boolean {
    if (key !== 'client-throttled:unnamed') return false;
    lastSignAt ??= poll.at;
    const isStillHidden = (node: NodeSample) =>
      reach.brokers.includes(node.nodeId) && hiddenQuotaTypes(node, poll).length > 0;
    return (
      poll.at - lastSignAt <= LINGER_MS + FADED_POLLS * poll.intervalMs &&
      poll.nodes.some(isStillHidden)
    );
  }

  return (poll, open) => {
    edits = edits
      .concat(poll.followsOn ? poll.quotaChanges.filter(({ initial }) => !initial) : [])
      .filter(({ at }) => poll.at - at <= FOLLOWS_EDIT_MS);
    const refusedOn = findRefusedBatches(poll, (key) => {
      const facts = open.factsOf(key);
      return facts?.who === 'client' ? facts.batch : undefined;
    });
    const byName = namedThrottling(poll, open, edits, refusedOn);
    for (const key of brokersOf.keys()) if (!open.has(key)) brokersOf.delete(key);
    for (const { key, reach } of byName) brokersOf.set(key, reach.brokers);
    const unnamed = unnamedThrottling(poll, [...brokersOf.values()].flat());
    if (unnamed.length > 0) lastSignAt = poll.at;
    const conditions = [...byName, ...unnamed];
    if (listedQuotas(poll)?.length === 0) {
      return { conditions, checked: 'cluster', blindSpots: [], ruledOut: true };
    }
    const unshown = findUnshown(poll);
    const whyUnproven = ({ now }: BrokerView) =>
      whyProbablyUnset(now, poll) ?? unshown.whyUnproven(now);
    const { blindSpots } = judgeable(
      {
        of: 'throttling',
        essential: true,
        whyBlind: ({ now }) =>
          whyBlind(withMutedClient(now, poll, open), poll) ?? unshown.whyBlind(now),
      },
      poll,
    );
    return {
      conditions,
      checked: poll.nodes.filter(({ status }) => status === 'read').map(({ nodeId }) => nodeId),
      blindSpots: [
        ...blindSpots,
        ...judgeable({ of: 'every kind of throttling', whyBlind: whyUnproven }, poll).blindSpots,
        ...mutationBlindSpots(poll),
      ],
      wasChecked: (finding) =>
        isOutOfSight(finding, poll) || hasOnlyFaded(finding, poll) ? false : undefined,
    };
  };
}

function whatTheEditDid(
  quotaType: QuotaType,
  { entity, before, after }: Pick<QuotaChange, 'entity' | 'before' | 'after'>,
): Words {
  const [rule, limit] = [named.entity(entity), (value: number) => quantity(value, quotaType)];
  if (after === null) return say`the ${quotaType} quota for ${rule} was removed`;
  if (before === null) return say`a ${quotaType} quota of ${limit(after)} was set for ${rule}`;
  return say`the ${quotaType} quota for ${rule} was ${after < before ? 'lowered' : 'raised'} from ${limit(before)} to ${limit(after)}`;
}

function throttlingOf({
  quotaType,
  limit,
  brokers,
  liveBrokers,
  batch,
}: OneClient): Throttling | null {
  if (limit === null) return null;
  const usages = brokers.map(({ id, usage, delayMs }) => ({
    id,
    usage,
    throttled: Boolean(delayMs),
  }));
  return { quotaType, heldAt: limit, brokers: usages, liveBrokers, batch };
}

/** Each named client's last throttling in the range, by `clientSeriesKey`. `findings` are oldest first. */
export function lastThrottlings(findings: Finding[], range: TimeRange): Map<string, Throttling> {
  const entries = findings
    .filter(({ kind }) => kind === 'client-throttled')
    .flatMap(({ spells }) => {
      const spell = spells.findLast(
        ({ since, holdsUntil }) => since <= range.to && holdsUntil >= range.from,
      );
      const facts = oneClient.safeParse(spell?.worst.facts).data;
      const throttling = facts && throttlingOf(facts);
      return throttling ? [[clientSeriesKey(facts), throttling] as const] : [];
    });
  return new Map(entries);
}

function laterRaise(facts: OneClient, { quotaEdits, measuredAt }: Sequel) {
  const { quotaType, limit, rule, raisedAt } = facts;
  if (limit === null || !rule) return undefined;
  const held = { entity: rule, key: QUOTA_KEYS[quotaType], value: limit };
  return editThatRaised(facts, held, quotaEdits, raisedAt ?? measuredAt);
}

/** What to do, given what has been done to the limit before and since. */
function courseOf(facts: OneClient, sequel: Sequel): Pick<Told, 'notes' | 'advice' | 'settled'> {
  const { quotaType, limit, rule, edit, bootstrap, batch } = facts;
  const key = QUOTA_KEYS[quotaType];
  const began = edit
    ? [
        say`${edit.madeItWorse ? 'It had begun before' : 'It began after'} an edit at ${time(edit.at)}: ${whatTheEditDid(quotaType, edit)}.`,
      ]
    : [];
  const held = limit !== null && rule ? { entity: rule, key, value: limit } : null;
  const raise = laterRaise(facts, sequel);
  if (raise) {
    const { end, asOf } = sequel;
    const servedBy = raise.at + LINGER_MS + (facts.brokers[0]?.delayMs ?? 0);
    const endedIt = end !== null && raise.at <= end.to + QUOTAS_LATE_MS && end.from <= servedBy;
    const settled = endedIt && Math.max(raise.at, end.from) <= asOf;
    const how = raise.after === null ? 'removed' : 'raised';
    const outcome = endedIt
      ? ', which ended this. Nothing more is needed.'
      : '. Ask about the time since then before you change it again.';
    const floor = batch && !endedIt ? [{ text: describeLeastLimit(batch) }] : [];
    return {
      settled,
      notes: [...began, ...(settled ? [`It ended when the quota was ${how}.`] : [])],
      advice: [
        { text: say`At ${time(raise.at)}, ${whatTheEditDid(quotaType, raise)}${outcome}` },
        ...floor,
      ],
    };
  }
  const presentRules = afterEdits(
    [...(held ? [held] : []), ...facts.otherRules],
    sequel.quotaEdits.filter((later) => later.key === key && later.at > sequel.measuredAt),
  );
  const throttling = throttlingOf(facts);
  const takeBack: Advice[] = edit
    ? [
        withCommands(
          'If that edit was a mistake, take it back.',
          quotaCommand({
            bootstrap,
            setup: sequel.quotaSetup,
            key,
            entity: edit.entity,
            before: findQuota(presentRules, key, edit.entity)?.value ?? null,
            after: edit.before,
          }),
        ),
      ]
    : [];
  const smallDelays = {
    text: 'Do not dismiss a small delay. It is imposed again and again, so the wait builds up inside the client, to seconds, while the broker looks fast.',
  };
  return {
    notes: began,
    advice: [
      ...takeBack,
      ...throttleAdvice({
        ...facts,
        presentRules,
        setup: sequel.quotaSetup,
        held: held && throttling && { quota: held, throttling },
      }).filter(({ command }) => !command || command !== takeBack[0]?.command),
      ...(batch ? [] : [smallDelays]),
    ],
  };
}

function tellClient(facts: OneClient, sequel: Sequel): Told {
  const { quotaType, limit, rule, batch } = facts;
  const [delayMetric, usageMetric] = METRICS[quotaType];
  const throttled = facts.brokers.filter(({ delayMs }) => delayMs);
  const { id = 0, usage = null, delayMs = 0 } = throttled[0] ?? {};
  const ids = throttled.map((broker) => broker.id).sort((a, b) => a - b);
  const where = quotaType === 'mutation' ? 'the controller' : named.brokers(ids);
  const of = limit === null ? '' : say` of ${quantity(limit, quotaType)}`;
  const delay = say`a mean delay of ${ids.length > 1 ? 'up to ' : ''}${quantity(delayMs ?? 0, 'ms')}`;
  const { notes = [], ...course } = courseOf(facts, sequel);
  const refused =
    batch && limit !== null
      ? [
          say`At that quota it ${verb('will', 'would')} never get its next record from ${named.broker(batch.broker)}: one batch of about ${quantity(batch.bytes, 'bytes')} ${verb('exceeds', 'exceeded')} its whole allowance of ${quantity(limit * batch.allowanceSeconds, 'bytes')}. The least quota that is sure to work ${IS} ${formatLeastLimit(batch)}.`,
        ]
      : [];
  return {
    summary: say`${capital(named.client(facts))} ${verb('is being', 'was')} throttled by a ${quotaType} quota${of} on ${where}, with ${delay}.`,
    notes: [...refused, ...notes],
    evidence: [
      ...figureLine('Size of the refused batch, estimated', batch?.bytes ?? null, 'bytes', {
        source: 'The quota × (the delay + the quota’s window)',
      }),
      ...figureLine(say`Mean delay on ${named.broker(id)}`, delayMs, 'ms', {
        threshold: 'any delay',
        source: sourceOf(delayMetric),
      }),
      // A client that is muted for longer than the broker's window shows no usage at all.
      ...figureLine(
        say`Usage on ${named.broker(id)}`,
        usage !== null && usage >= 0.005 ? usage : null,
        quotaType,
        {
          ...(limit !== null && { threshold: say`${quantity(limit, quotaType)}, the quota` }),
          source: sourceOf(usageMetric),
        },
      ),
      {
        label: 'Rule',
        observed: rule
          ? say`${QUOTA_KEYS[quotaType]} for ${named.entity(rule)}`
          : 'not known: no quota that could be read matches',
        source: 'DescribeClientQuotas request',
      },
    ],
    ...course,
  };
}

const UNNAMED = {
  unnamed: {
    who: say`A client that the exporter does not name ${IS} being throttled`,
    advice:
      'Add the rules from the Setup page to the exporter to see who it is. Until then, ask client teams for their produce-throttle-time-avg and fetch-throttle-time-avg.',
  },
  // Only in stored facts: IP quotas are judged by connections-limited.
  ip: {
    who: say`An address ${IS} held back by a connection_creation_rate quota`,
    advice:
      'Connections past an IP quota are held for up to a second, then closed. The Quotas page shows each address’s rate; have that client reuse its connections.',
  },
};

function sourceOfSign({ sign }: Sign): string {
  if (sign === 'muted') return sourceOf('produceMuted');
  if (sign === 'connection') return sourceOf('ipThrottleTime');
  return 'kafka.network:type=RequestMetrics,name=ThrottleTimeMs';
}

function words(facts: Facts, sequel: Sequel): Told {
  if (facts.who === 'client') return tellClient(facts, sequel);
  if (facts.who === 'others') {
    const count = formatCount(facts.count, 'further client');
    return {
      summary: say`Quotas ${ARE} throttling ${count}.`,
      evidence: [{ label: 'Also throttled', observed: count, threshold: 'any' }],
      advice: [
        { text: 'The Clients page lists them all. Check whether a default quota is too low.' },
      ],
    };
  }
  const { who, advice } = UNNAMED[facts.who];
  return {
    summary: say`${who} on ${named.brokers(facts.brokers)}.`,
    evidence: facts.signs.flatMap((one) => {
      const [label, unit] = SIGNS[one.sign];
      return figureLine(say`${label} on ${named.broker(one.broker)}`, one.value, unit, {
        threshold: 'any',
        source: sourceOfSign(one),
      });
    }),
    advice: [{ text: advice }],
  };
}

const FOR_TEAM: Record<QuotaType, { seen: string; change: string }> = {
  produce: {
    seen: 'Sends took much longer, up to seconds, with no error unless a time-out ran out. Your produce-throttle-time-avg metric shows it.',
    change:
      'Send less (lz4 or zstd compression helps), or ask us for a higher quota. Keep delivery.timeout.ms above the wait and enable.idempotence=true, or retries make it worse and can reorder records.',
  },
  fetch: {
    seen: 'Polls came back empty and lag grew, with no error. Your fetch-throttle-time-avg metric shows it.',
    change:
      'Read less, or ask us for a higher quota. Keep request.timeout.ms above the wait, or rebalances make it worse.',
  },
  request: {
    seen: 'Each request waited up to a second, with no error.',
    change:
      'Send fewer, larger requests: raise linger.ms and batch.size, or fetch.min.bytes in a consumer.',
  },
  mutation: {
    seen: 'Creating or deleting topics was slow, or failed with THROTTLING_QUOTA_EXCEEDED.',
    change: 'Spread topic and partition changes over more time.',
  },
};

/** Null where these facts do not tell. */
export function throttledUsage(facts: unknown): OneClient['brokers'] | null {
  return oneClient.safeParse(facts).data?.brokers.filter(({ delayMs }) => delayMs) ?? null;
}

/** Whether it is the one finding that stands for the clients past `MOST_NAMED`. */
export const standsForOthers = ({ key }: Pick<Trouble, 'key'>): boolean =>
  key === 'client-throttled:others';

function brief(facts: Facts, sequel: Sequel): Brief {
  if (facts.who === 'others')
    return {
      figure: formatCount(facts.count, 'further client'),
      action: 'Check on the Clients page whether a default quota is too low.',
    };
  if (facts.who !== 'client')
    return {
      figure: say`${facts.who === 'ip' ? 'An address' : 'An unnamed client'} on ${named.brokers(facts.brokers)}`,
      action:
        facts.who === 'ip'
          ? 'Have that client reuse its connections.'
          : 'Add the Setup page’s rules to the exporter, to see who it is.',
    };
  const { quotaType, limit, brokers } = facts;
  const quota =
    limit === null
      ? `${quotaType} quota`
      : say`${quotaType} quota of ${quantity(limit, quotaType)}`;
  const upTo = brokers.filter(({ delayMs }) => delayMs).length > 1 ? 'up to ' : '';
  const figure = say`${capital(quota)}, mean delay ${upTo}${quantity(brokers[0]?.delayMs ?? 0, 'ms')}`;
  const raise = laterRaise(facts, sequel);
  if (!raise) return { figure, action: actionOn(facts, sequel) };
  const how = raise.after === null ? 'removed' : 'raised';
  return {
    figure,
    action: say`The quota was ${how} at ${time(raise.at)}. Look at the time since before you change it again.`,
    outlasts: true,
  };
}

function actionOn(facts: OneClient, { quotaSetup }: Sequel): Words | undefined {
  if (facts.plugin) return 'Look at the quota plugin’s limits, which Brakelight cannot read.';
  const throttling = facts.rule && throttlingOf(facts);
  if (!throttling) return undefined;
  const { value } = limitToTry(throttling);
  const higher = quantity(value, facts.quotaType);
  // The advice says why, but many will act on this line alone.
  const doubt = doubtAbout(
    { key: QUOTA_KEYS[facts.quotaType], value },
    quotaSetup,
    throttling.heldAt,
  )
    ? ' The cluster may not carry that much.'
    : '';
  if (facts.batch)
    return say`Raise the quota to ${higher}: nothing else gets its next batch through.${doubt}`;
  if (facts.edit)
    return say`Undo the edit of ${time(facts.edit.at)} if it was a mistake, or raise the quota to ${higher}.${doubt}`;
  return hotBrokers(throttling).length > 0
    ? say`Spread its load over more brokers, or raise the quota to ${higher}.${doubt}`
    : say`Raise the quota to ${higher}, if the load is legitimate.${doubt}`;
}

export const clientThrottled = defineCause({
  kind: 'client-throttled',
  title: 'Client throttled',
  sways: 'throttled',
  hurts: ['produce', 'fetch'],
  outage: false,
  confirmed: 'at-once',
  escalatesTo: 'warning',
  opensIncident: true,
  explains: {},
  showsLateByMs: 0,
  thresholds: {},
  charts: { signals: [], isr: false },
  facts: { version: 1, schema },
  judge,
  settings: (facts) =>
    facts.who === 'client'
      ? [facts.limit, facts.rule, ...(facts.batch ? [facts.batch.leastLimit] : [])]
      : null,
  holdsBack: (facts) =>
    facts.who === 'client' && facts.batch ? heldByBatch(facts, facts.batch) : [],
  words,
  passed: { words: say`No client ${IS} throttled`, beliedBy: [] },
  forTeam: (quotaType = 'produce', facts) =>
    oneClient.safeParse(facts).data?.batch
      ? {
          ...FOR_TEAM.fetch,
          change: 'Ask us for a higher quota: no setting of your consumer gets that batch through.',
        }
      : FOR_TEAM[quotaType],
  action: 'Raise the quota if the load is legitimate, or have the client do less.',
  brief,
});
