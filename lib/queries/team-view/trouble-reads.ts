import { memoize, pick } from 'es-toolkit';
import { groupBy } from '@/lib/analysis/group-by';
import { tellIncident } from '@/lib/answer/tell';
import type { Silence } from '@/lib/model/silence';
import { MINUTE_MS, type TimeRange } from '@/lib/model/time-range';
import type { Store } from '@/lib/store/store';
import { plainText } from '@/lib/text/plain-text';
import { isOnOtherBrokers, troubleFor } from './findings';
import type { Names } from './names';
import { loadPresence, teamRange } from './team-range';
import { marksFor } from './words';

/** The reads of findings, incidents, marks and silences, for a team. */
export function troubleReads(store: Store, namesIn: (id: number) => Promise<Names>) {
  async function troubleIn(id: number, range: TimeRange) {
    const [names, groups] = await Promise.all([namesIn(id), store.groupsDuring(id, range)]);
    const assigned = groups
      .filter(({ groupId }) => names.ownsGroup(groupId))
      .flatMap(({ members }) => members.flatMap(({ assignment }) => assignment));
    return troubleFor(names, new Set(assigned.map(({ topic }) => topic)));
  }

  const incident: Store['incident'] = async (id, incidentId) => {
    const record = await store.incident(id, incidentId);
    if (!record) return null;
    const { findings, charts, ...own } = record;
    const [names, trouble] = [await namesIn(id), await troubleIn(id, charts.range)];
    const shown = trouble.incident(own, findings);
    if (!shown) return null;
    const { clients, isrEvents, marks } = charts;
    return {
      ...shown,
      findings: trouble.findings(findings),
      charts: {
        ...pick(charts, ['range', 'brokers']),
        clients: { ...clients, lines: clients.lines.filter(names.ownsClient) },
        isrEvents: isrEvents.filter(({ topic }) => names.ownsTopic(topic)),
        marks: marksFor(marks, names),
      },
    };
  };
  const silencedIn = memoize((id: number) =>
    memoize((incidentId: string) => incident(id, incidentId)),
  );

  /** A reason is free text, so only the team that wrote it is shown it. */
  async function silenceFor(id: number, silence: Silence): Promise<Silence[]> {
    const { teams } = await namesIn(id);
    const isOurs = (others: string[] = []) => teams.some(({ name }) => others.includes(name));
    const who = (by: string | null, byTeams?: string[]) =>
      !byTeams || byTeams.every((team) => isOurs([team]))
        ? by
        : isOurs(byTeams)
          ? 'the team'
          : 'another team';
    const { by, byTeams, ended, reason } = silence;
    const shown: Silence = {
      ...silence,
      by: who(by, byTeams),
      byTeams: undefined,
      ended: ended && { by: who(ended.by, ended.byTeams) },
      reason: isOurs(byTeams) ? reason : '',
    };
    if (!silence.incident) return [shown];
    const record = await silencedIn(id)(silence.incident.id);
    if (!record) return [];
    const summary = plainText(tellIncident(record, silence.since).summary);
    return [{ ...shown, incident: { id: record.id, key: record.key, summary } }];
  }

  return {
    incident,
    async incidents(id, range) {
      const all = await store.incidents(id, range);
      if (all.length === 0) return [];
      // An incident outlasts its findings by a quiet minute, which may be all that lies in the range.
      const from = all.reduce((first, { openedAt }) => Math.min(first, openedAt), range.from);
      const whole = { from, to: range.to };
      const names = await namesIn(id);
      const [findings, { read, brokers, isAbsent }] = await Promise.all([
        store.findings(id, whole),
        // A client that an outage has silenced still belongs to the brokers that it used before.
        loadPresence(store, id, { ...whole, from: from - MINUTE_MS }, names),
      ]);
      const trouble = troubleFor(names, read);
      const felt = findings.filter((one) => !isOnOtherBrokers(one, isAbsent ? [] : brokers));
      const members = groupBy(felt, ({ incidentId }) => incidentId);
      return all.flatMap((one) => trouble.incident(one, members.get(one.id) ?? []) ?? []);
    },
    findings: async (id, range) =>
      (await troubleIn(id, range)).findings(await store.findings(id, range)),
    storedRange: async (id, ...rest) =>
      teamRange(store, id, await store.storedRange(id, ...rest), await namesIn(id)),
    coverage: async (id, range) =>
      troubleFor(await namesIn(id), new Set()).coverage(await store.coverage(id, range)),
    marks: async (id, range) => marksFor(await store.marks(id, range), await namesIn(id)),
    async silences(id, time) {
      const all = await store.silences(id, time);
      return (await Promise.all(all.map((one) => silenceFor(id, one)))).flat();
    },
  } satisfies Partial<Store>;
}
