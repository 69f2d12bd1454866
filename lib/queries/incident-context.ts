import { uniq } from 'es-toolkit';
import { chartPlan } from '@/lib/answer/incidents/chart-plan';
import { harmOf, troublesBrokers, type Harm } from '@/lib/answer/incidents/hurt';
import {
  lastCalmBefore,
  troubledTimes,
  withTails,
  type Surroundings,
} from '@/lib/answer/incidents/signal-means';
import { spanOf } from '@/lib/answer/incidents/timeline';
import type { IncidentRecord } from '@/lib/model/history';
import { DAY_MS, MINUTE_MS } from '@/lib/model/time-range';
import type { ClusterViewer } from './scope';

export async function loadHarm(
  { store, cluster: { id }, teams, role }: ClusterViewer,
  record: IncidentRecord,
): Promise<Harm> {
  // A client that an outage has silenced still belongs to the brokers that it used before.
  const range = { from: record.openedAt - MINUTE_MS, to: record.lastHeldAt };
  const isOfBrokers = record.findings.some(troublesBrokers);
  const [clients, traffic, groups] = await Promise.all([
    store.clientSummaries(id, range),
    isOfBrokers ? store.topicSummaries(id, range) : [],
    store.groupsDuring(id, range),
  ]);
  const topics = uniq(
    groups.flatMap(({ members }) =>
      members.flatMap(({ assignment }) => assignment.map(({ topic }) => topic)),
    ),
  );
  const partitions =
    isOfBrokers && topics.length > 0 ? await store.partitionsDuring(id, range, { topics }) : [];
  return harmOf(
    record.findings,
    { clients, traffic, groups, partitions, isTeamView: role === 'member' },
    teams,
  );
}

/** When there was other trouble around this incident. Where it fills the time before it, an earlier one is read. */
export async function loadSurroundings(
  { store, cluster: { id, intervalMs } }: ClusterViewer,
  record: IncidentRecord,
): Promise<Surroundings> {
  const { range } = record.charts;
  const around = { from: range.from - DAY_MS, to: range.to };
  const [incidents, findings] = await Promise.all([
    store.incidents(id, around),
    store.findings(id, around),
  ]);
  const others = incidents
    .filter((other) => other.id !== record.id)
    .map((other) => ({ ...spanOf(other), ...(other.closedAt === null && { to: Infinity }) }))
    .concat(troubledTimes(findings, intervalMs ?? 0));
  const calm = lastCalmBefore(record, withTails(others));
  if (!calm || calm.to - range.from >= MINUTE_MS) return { others, earlier: null };
  const { signals, clients } = chartPlan(record, record.findings);
  return {
    others,
    earlier: {
      range: calm,
      brokers: await store.brokerSeries(id, calm, { signals }),
      clients: await store.clientSeries(id, calm, { series: clients }),
    },
  };
}
