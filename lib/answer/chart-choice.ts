import { uniqBy } from 'es-toolkit';
import { CAUSES } from '@/lib/causes/causes';
import type { BrokerSignal } from '@/lib/model/broker-signals';
import type { Finding, Reach, Subject, Traffic } from '@/lib/model/finding';
import type { ClientSeries, QuotaType } from '@/lib/model/quota';
import type { GROUP_ROWS, TOPIC_ROWS } from '@/lib/model/signals';

export type ChartSubject =
  | { of: 'brokers'; signal: BrokerSignal }
  | { of: 'client'; signal: 'usage' | 'throttle'; identity: ClientSeries }
  | { of: 'topic'; signal: keyof typeof TOPIC_ROWS; topic: string }
  | { of: 'group'; signal: keyof typeof GROUP_ROWS; group: string; topic?: string };

/** A `lead` is the chart to see of its finding or question. `context` would be there without them. */
export type ChartRole = 'lead' | 'evidence' | 'context';

/** Charts about one thing, the most telling first. Which of them were measured is not known yet. */
export interface ChartLane {
  subjects: ChartSubject[];
  /** It is about no finding, and about nothing that was asked. */
  isContext?: true;
}

export type ChartedFinding = Pick<Finding, 'kind' | 'subject' | 'quotaType'> & { reach?: Reach };

/** What a question turned out to be about. */
export interface Asked {
  clients: ClientSeries[];
  groups: string[];
  topic?: string;
  /** Empty where that is not known. */
  traffic: Traffic[];
}

export const NOTHING_ASKED: Asked = { clients: [], groups: [], traffic: [] };

const MOST_GROUPS = 2;
const LEADING_FINDINGS = 6;

/** What each side of the traffic feels of the brokers. */
export const FELT_BY = {
  produce: ['produceTotalP99Ms', 'bytesInPerSec'],
  fetch: ['fetchConsumerTotalP99Ms', 'bytesOutPerSec'],
} as const satisfies Record<Traffic, BrokerSignal[]>;

const TOPIC_TRAFFIC = { produce: 'topicBytesInPerSec', fetch: 'topicBytesOutPerSec' } as const;
const BOTH: Traffic[] = ['produce', 'fetch'];

export function trafficOf({ kind, quotaType, reach }: ChartedFinding): readonly Traffic[] {
  if (quotaType === 'produce' || quotaType === 'fetch') return [quotaType];
  return reach?.traffic ?? CAUSES[kind].hurts;
}

const seriesOf = ({ clientId, user }: Subject, quotaType: QuotaType): ClientSeries => ({
  quotaType,
  clientId: clientId ?? null,
  user: user ?? null,
});

const ofBrokers = (signals: readonly BrokerSignal[]): ChartSubject[] =>
  signals.map((signal) => ({ of: 'brokers', signal }));

const ofClient = (identity: ClientSeries): ChartSubject[] =>
  (['usage', 'throttle'] as const).map((signal) => ({ of: 'client', signal, identity }));

const ofTopic = (topic: string, traffic: readonly Traffic[]): ChartSubject[] =>
  traffic.map((side) => ({ of: 'topic', signal: TOPIC_TRAFFIC[side], topic }));

const ofGroup = (group: string, topic?: string): ChartSubject[] =>
  (['lagSeconds', 'consumedPerSec', 'lagRecords'] as const).map((signal) => ({
    of: 'group',
    signal,
    group,
    topic,
  }));

/** The request times of the other side say nothing to one who only produces, or only consumes. */
const concerns = (traffic: readonly Traffic[]) => (signal: BrokerSignal) =>
  (traffic.includes('produce') || !signal.startsWith('produce')) &&
  (traffic.includes('fetch') || !signal.startsWith('fetchConsumer'));

/** Its own signals, and then those of whoever it names. */
function lanesOf(finding: ChartedFinding, askedTraffic: readonly Traffic[]): ChartSubject[][] {
  const { kind, subject, quotaType, reach } = finding;
  const { clientId, user, topic, group } = subject;
  const { signals, culprit = ['request', 'produce', 'fetch'] } = CAUSES[kind].charts;
  // A cause whose signals are all of the other side still has to be shown by one.
  const fitting = signals.filter(concerns(askedTraffic));
  const own = ofBrokers(fitting.length > 0 ? fitting : signals);
  const groups = (group === undefined ? (reach?.groups ?? []) : [group]).slice(0, MOST_GROUPS);
  const namesClient = clientId !== undefined || user !== undefined;

  if (quotaType) return [namesClient ? ofClient(seriesOf(subject, quotaType)) : [], own];
  if (groups.length > 0) {
    const written: ChartSubject[] =
      topic === undefined ? [] : [{ of: 'topic', signal: 'topicMessagesInPerSec', topic }];
    return [...groups.map((name) => [...ofGroup(name, topic), ...written]), own];
  }
  const usage = culprit.map((type): ChartSubject => ({
    of: 'client',
    signal: 'usage',
    identity: seriesOf(subject, type),
  }));
  return [
    own,
    namesClient ? usage : [],
    topic === undefined ? [] : ofTopic(topic, trafficOf(finding)),
  ];
}

/** The findings to chart. Each kind comes once before any comes again, or it would take the whole row. */
export function leadingOf<One extends ChartedFinding>(findings: readonly One[]): One[] {
  const firsts = uniqBy(findings, ({ kind }) => kind);
  return [...firsts, ...findings.filter((one) => !firsts.includes(one))].slice(0, LEADING_FINDINGS);
}

/** The charts that follow from these findings, of which the first matters most, and from the question. */
export function chartLanes(findings: readonly ChartedFinding[], asked: Asked): ChartLane[] {
  const askedTraffic = asked.traffic.length > 0 ? asked.traffic : BOTH;
  const [first = [], ...others] = findings.map((finding) => lanesOf(finding, askedTraffic));
  const ofQuestion = [
    ...asked.groups.slice(0, MOST_GROUPS).map((group) => ofGroup(group, asked.topic)),
    asked.clients.flatMap(ofClient),
  ];
  // Whoever asks about a topic wants its traffic before the lag of its readers.
  if (asked.topic !== undefined) {
    const place = asked.traffic.length > 0 ? ofQuestion.length : 0;
    ofQuestion.splice(place, 0, ofTopic(asked.topic, askedTraffic));
  }

  const hurt = findings.flatMap(trafficOf);
  const felt = askedTraffic.filter(
    (side) => asked.traffic.length > 0 || hurt.length === 0 || hurt.includes(side),
  );
  const context = ofBrokers([
    ...felt.map((side) => FELT_BY[side][0]),
    'handlerIdle',
    ...felt.map((side) => FELT_BY[side][1]),
    'networkIdle',
  ]);
  return [
    ...[...first, ...ofQuestion, ...others.flat()].map((subjects) => ({ subjects })),
    { subjects: context, isContext: true },
  ];
}

function keyOf(subject: ChartSubject): string {
  const whose =
    subject.of === 'client'
      ? [subject.identity.quotaType, subject.identity.user, subject.identity.clientId]
      : [subject.of === 'topic' && subject.topic, subject.of === 'group' && subject.group];
  return JSON.stringify([subject.signal, ...whose]);
}

/** The first of each lane, then the second of each, and so on; the context comes last. None comes twice. */
export function inOrderOfTelling<Subject extends ChartSubject>(
  lanes: { subjects: Subject[]; isContext?: true }[],
): (Subject & { role: ChartRole })[] {
  const ranked = lanes.flatMap(({ subjects, isContext }) =>
    subjects.map((subject, place) => {
      const role: ChartRole = isContext ? 'context' : place === 0 ? 'lead' : 'evidence';
      return { chart: { ...subject, role }, rank: isContext ? Number.MAX_SAFE_INTEGER : place };
    }),
  );
  return uniqBy(
    ranked.sort((a, b) => a.rank - b.rank).map(({ chart }) => chart),
    keyOf,
  );
}

/** The brokers that these findings blame. */
export const culpritsOf = (findings: readonly Pick<Finding, 'subject'>[]): number[] => [
  ...new Set(findings.flatMap(({ subject }) => subject.broker ?? [])),
];
