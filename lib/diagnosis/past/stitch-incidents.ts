import { sumBy, uniq } from 'es-toolkit';
import { groupBy } from '@/lib/analysis/group-by';
import { unite } from '@/lib/model/backfill';
import { worseSeverity, type Finding, type Incident } from '@/lib/model/finding';
import { worseOf } from '../spells';
import { isSeenLive, lastOf, seamMs, type Seam, type StitchedFinding } from './stitch-findings';

interface Member extends StitchedFinding {
  /** Those that its pieces belonged to. */
  incidents: Incident[];
}

export interface StitchedIncident {
  incident: Incident;
  members: Finding[];
  /** The ids of the incidents that it was made of. */
  madeOf: string[];
}

interface IncidentSeam extends Seam {
  quietMs: number;
}

const endOf = ({ until, overBy }: Finding) =>
  until === null ? Infinity : Math.max(until, overBy ?? 0);

/** Members that share an incident, or are one trouble that came back across the seam before it was quiet. */
function families(members: Member[], { quietMs, intervalMs }: IncidentSeam): Member[][] {
  const parents = new Map<Incident, Incident>();
  const rootOf = (one: Incident): Incident => {
    const parent = parents.get(one);
    return parent ? rootOf(parent) : one;
  };
  const join = ([first, ...rest]: Incident[]) => {
    for (const other of rest)
      if (first && rootOf(other) !== rootOf(first)) parents.set(rootOf(other), rootOf(first));
  };
  for (const { incidents } of members) join(incidents);
  for (const ofKey of groupBy(members, ({ finding }) => finding.key).values()) {
    ofKey.slice(1).forEach((later, index) => {
      const earlier = ofKey[index] as Member;
      const isAcross = earlier.pieces.at(-1)?.isStored !== later.pieces[0]?.isStored;
      const heldAt = Math.max(
        earlier.finding.lastHeldAt,
        ...earlier.incidents.map((one) => one.lastHeldAt).filter((at) => at < later.finding.since),
      );
      if (isAcross && later.finding.since - heldAt < quietMs + intervalMs)
        join([...earlier.incidents, ...later.incidents]);
    });
  }
  return [...groupBy(members, ({ incidents }) => rootOf(incidents[0] as Incident)).values()];
}

/** An incident ends where all its findings had, for longer than it waits. */
function unbrokenRuns(family: Member[], seam: IncidentSeam): Member[][] {
  const runs: Member[][] = [];
  let end = -Infinity;
  for (const member of family.toSorted((a, b) => a.finding.since - b.finding.since)) {
    const waitMs = Math.max(seam.quietMs, seam.clearPolls * seam.intervalMs);
    if (member.finding.since > end + waitMs) runs.push([]);
    runs.at(-1)?.push(member);
    end = Math.max(end, endOf(member.finding));
  }
  return runs;
}

function unseenMs(findings: Finding[], seam: Seam): number {
  const spells = findings.flatMap((finding) => finding.spells);
  const held = unite(spells.map(({ since, until }) => ({ from: since, to: until + 1 })));
  return sumBy(held.slice(1), ({ from }, index) => {
    const gapMs = from - (held[index]?.to ?? from) + 1;
    const cameBackUnseen = spells.every(({ since, startSeen }) => since !== from || !startSeen);
    const wasLost = spells.some(({ until, end }) => until === from - gapMs && end === 'unseen');
    return cameBackUnseen && (wasLost || gapMs > seamMs(seam)) ? gapMs : 0;
  });
}

function incidentOf(id: string, run: Member[], seam: IncidentSeam): Incident {
  const findings = run.map(({ finding }) => finding);
  const first = findings[0] as Finding;
  const parts = uniq(run.flatMap(({ incidents }) => incidents)).sort(
    (a, b) => a.openedAt - b.openedAt,
  );
  const rootOf = ({ key, kind }: Incident) =>
    findings.find((one) => one.key === key) ?? findings.find((one) => one.kind === kind) ?? [];
  const [{ key, kind } = first] = parts.flatMap(rootOf);
  const roots = findings.filter((finding) => finding.key === key);
  const root = roots.at(-1) as Finding;
  const spell = lastOf(root);
  const worst = roots.flatMap(({ spells }) => spells.map((each) => each.worst)).reduce(worseOf);
  const lastHeldAt = Math.max(...findings.map((finding) => finding.lastHeldAt));
  const isOver = findings.every(({ until }) => until !== null);
  return {
    ...{ id, key, kind, worst, lastHeldAt, isOver },
    severity: findings.map(({ severity }) => severity).reduce(worseSeverity),
    subject: root.subject,
    lead: spell.end ? worst : spell.last,
    holdsUntil: spell.holdsUntil,
    openedAt: Math.max(first.since, Math.min(parts[0]?.openedAt ?? 0, root.since)),
    unseenMs: unseenMs(findings, seam),
    endSeen: findings.map(lastOf).every(({ until, end }) => until < lastHeldAt || end !== 'unseen'),
    closedAt: isOver && seam.lastPollAt - lastHeldAt >= seam.quietMs ? lastHeldAt : null,
  };
}

/** The incidents that the stitched findings make, where any of those is new or has changed. */
export function stitchIncidents(
  findings: StitchedFinding[],
  known: { stored: Incident[]; past: Incident[] },
  seam: IncidentSeam,
): StitchedIncident[] {
  const byId = (incidents: Incident[]) => new Map(incidents.map((one) => [one.id, one]));
  const [stored, past] = [byId(known.stored), byId(known.past)];
  const members = findings
    .map((each) => ({
      ...each,
      incidents: each.pieces.flatMap(
        ({ finding, isStored }) => (isStored ? stored : past).get(finding.incidentId ?? '') ?? [],
      ),
    }))
    .filter(({ incidents }) => incidents.length > 0);
  const hasChanged = ({ finding, pieces }: Member) => finding !== pieces[0]?.finding;
  const takenIds = new Set<string>();

  return families(members, seam)
    .filter((family) => family.some(hasChanged))
    .flatMap((family) => unbrokenRuns(family, seam))
    .flatMap((run) => {
      const storedParts = run.flatMap(({ pieces }) => pieces.filter(({ isStored }) => isStored));
      const seenLive = storedParts.filter(({ finding }) => isSeenLive(finding)).reverse();
      const madeOf = uniq(run.flatMap(({ incidents }) => incidents.map(({ id }) => id)));
      const opener = run.find(({ finding }) => finding.severity !== 'info')?.finding;
      const id = [
        ...[...seenLive, ...storedParts].map(({ finding }) => finding.incidentId),
        ...(opener ? [...madeOf.filter((one) => !stored.has(one)), opener.id] : []),
        opener && `${opener.id}-2`,
      ].find((one) => one && !takenIds.has(one));
      if (!id) return [];
      takenIds.add(id);
      const incident = incidentOf(id, run, seam);
      return { incident, madeOf, members: run.map(({ finding }) => finding) };
    });
}
