import { CAUSES } from '@/lib/causes/causes';
import { onOtherBrokers } from '@/lib/causes/shared/links';
import { wasOverBefore } from '@/lib/causes/timing';
import { worseSeverity, type Finding, type Incident, type Spell } from '@/lib/model/finding';
import type { DiagnosisMemory } from '@/lib/model/poll-batch';
import type { Thresholds } from '@/lib/model/thresholds';
import { SECOND_MS } from '@/lib/model/time-range';
import { link } from './finding-tracker';
import { explains } from './root-causes';
import { worseOf } from './spells';

interface OpenIncident {
  incident: Incident;
  /** The latest finding of each key. */
  members: Map<string, Finding>;
}

interface TrackedPoll {
  at: number;
  intervalMs: number;
  open: Finding[];
  roots: Map<Finding, Finding>;
  /** Each finding that is linked to an incident is added. */
  changed: Set<Finding>;
}

/** What is itself an effect began no earlier than its own root did. */
const accountsFor = (finding: Finding, effect: Finding, { roots, intervalMs }: TrackedPoll) =>
  explains(finding, effect, intervalMs) &&
  !wasOverBefore(roots.get(finding) ?? finding, effect, intervalMs);

/** It is another broker's trouble, which nothing explains. What began an incident stays in it. */
function standsApart(finding: Finding, { incident, members }: OpenIncident): boolean {
  const lead = members.get(incident.key);
  return !finding.causeId && finding.id !== incident.id && !!lead && onOtherBrokers(lead, finding);
}

/** Groups findings into incidents: one for each root cause, however often it comes and goes. */
export function createIncidentTracker(thresholds: Thresholds, memory: DiagnosisMemory | null) {
  const open = new Map<string, OpenIncident>(
    memory?.openIncidents.map((incident) => [
      incident.id,
      { incident: { ...incident }, members: new Map() },
    ]),
  );
  for (const finding of memory?.findings.toSorted((a, b) => a.since - b.since) ?? []) {
    open.get(finding.incidentId ?? '')?.members.set(finding.key, { ...finding });
  }

  function start({ id, key, kind, severity, subject, since, lastHeldAt }: Finding, spell: Spell) {
    const incident: Incident = {
      ...{ id, key, kind, severity, subject, lastHeldAt },
      lead: spell.last,
      worst: spell.worst,
      holdsUntil: spell.holdsUntil,
      openedAt: since,
      unseenMs: 0,
      endSeen: true,
      closedAt: null,
    };
    const entry: OpenIncident = { incident, members: new Map() };
    open.set(id, entry);
    return entry;
  }

  /** A cause is often confirmed after its first effect, and then takes that effect's incident over. */
  function takesOver(finding: Finding, { incident, members }: OpenIncident, poll: TrackedPoll) {
    const lead = members.get(incident.key);
    return lead !== undefined && accountsFor(finding, { ...lead, since: incident.openedAt }, poll);
  }

  /** Or it was in it before, or has an effect in common with the incident's cause, and is of a kind that this cause brings about. */
  const belongsTo = (finding: Finding, entry: OpenIncident, poll: TrackedPoll) =>
    takesOver(finding, entry, poll) ||
    (!standsApart(finding, entry) &&
      (entry.members.has(finding.key) ||
        (finding.kind in CAUSES[entry.incident.kind].explains &&
          [...entry.members.values()].some((member) => accountsFor(finding, member, poll)))));

  function incidentFor(finding: Finding, poll: TrackedPoll) {
    const own = open.get(finding.incidentId ?? '');
    if (own?.incident.key === finding.key) return own;
    const ofRoot = open.get(poll.roots.get(finding)?.incidentId ?? '');
    if (ofRoot) return ofRoot;
    if (own && !standsApart(finding, own)) return own;
    const entries = [...open.values()];
    const related =
      entries.find(({ incident }) => incident.key === finding.key) ??
      entries.find((entry) => belongsTo(finding, entry, poll));
    const spell = finding.spells.at(-1);
    return related ?? (spell && finding.severity !== 'info' ? start(finding, spell) : undefined);
  }

  function join(entry: OpenIncident, finding: Finding, poll: TrackedPoll) {
    const { at, changed } = poll;
    const { incident, members } = entry;
    const left = open.get(finding.incidentId ?? '');
    if (left && left !== entry) left.members.delete(finding.key);
    link(finding, { incidentId: incident.id }, at, changed);
    members.set(finding.key, finding);
    if (takesOver(finding, entry, poll)) {
      const { key, kind, spells } = finding;
      Object.assign(incident, { key, kind, worst: spells.at(-1)?.worst ?? incident.worst });
    }
    if (incident.key !== finding.key) return;
    for (const member of members.values()) {
      if (member.until === null || member.causeId || !accountsFor(finding, member, poll)) continue;
      link(member, { causeId: finding.id }, at, changed);
    }
  }

  /** Returns the incident if it changed. */
  function refresh({ incident, members }: OpenIncident, { at, changed }: TrackedPoll) {
    const findings = [...members.values()];
    const lastHeldAt = Math.max(incident.lastHeldAt, ...findings.map((one) => one.lastHeldAt));
    const spells = findings.flatMap(({ spells }) => spells.slice(-1));
    const latest = spells.filter(({ until }) => until === lastHeldAt);
    const isBack =
      lastHeldAt > incident.lastHeldAt &&
      latest.every(({ runSince, startSeen }) => runSince === at && !startSeen);
    if (isBack) incident.unseenMs += at - incident.lastHeldAt;
    incident.lastHeldAt = lastHeldAt;
    incident.endSeen = latest.every(({ end }) => end !== 'unseen');
    for (const { severity } of findings)
      incident.severity = worseSeverity(incident.severity, severity);

    const lead = members.get(incident.key);
    const spell = lead?.spells.at(-1);
    if (lead && spell) {
      incident.subject = lead.subject;
      incident.worst = worseOf(incident.worst, spell.worst);
      incident.lead = spell.end ? incident.worst : spell.last;
      incident.holdsUntil = spell.holdsUntil;
    }
    const quiet = at - lastHeldAt >= thresholds.incidentQuietSeconds * SECOND_MS;
    incident.isOver = findings.every(({ until }) => until !== null);
    if (quiet && incident.isOver) {
      incident.closedAt = lastHeldAt;
      open.delete(incident.id);
    } else if (!findings.some((finding) => changed.has(finding))) return [];
    return [{ ...incident }];
  }

  return {
    /** Returns the incidents that changed. */
    update(poll: TrackedPoll): Incident[] {
      const { roots, changed } = poll;
      for (const finding of changed) {
        if (finding.until !== null)
          open.get(finding.incidentId ?? '')?.members.set(finding.key, finding);
      }
      for (const finding of poll.open.toSorted(
        (a, b) => Number(roots.has(a)) - Number(roots.has(b)),
      )) {
        if (!CAUSES[finding.kind].opensIncident || finding.expected) continue;
        const entry = incidentFor(finding, poll);
        if (entry) join(entry, finding, poll);
      }
      return [...open.values()].flatMap((entry) => refresh(entry, poll));
    },
  };
}
