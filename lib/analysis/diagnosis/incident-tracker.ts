import { isAdvisory, worseSeverity, type Finding, type Incident } from '@/lib/model/finding';
import type { DiagnosisMemory } from '@/lib/model/poll-batch';
import type { Thresholds } from '@/lib/model/thresholds';
import { SECOND_MS } from '@/lib/model/time-range';
import { explains } from './causes';

interface OpenIncident {
  incident: Incident;
  /** The latest finding of each key. */
  members: Map<string, Finding>;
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

  function start({ id, key, kind, severity, subject, summary, since, lastHeldAt }: Finding) {
    const times = { openedAt: since, lastHeldAt, closedAt: null };
    const incident = { id, key, kind, severity, subject, summary, ...times };
    const entry: OpenIncident = { incident, members: new Map() };
    open.set(id, entry);
    return entry;
  }

  function incidentFor(finding: Finding, root: Finding | undefined): OpenIncident | undefined {
    const known = open.get(finding.incidentId ?? root?.incidentId ?? '');
    if (known) return known;
    const related = [...open.values()].find(
      ({ members }) =>
        members.has(finding.key) || [...members.values()].some((other) => explains(finding, other)),
    );
    return related ?? (finding.severity === 'info' ? undefined : start(finding));
  }

  /** A cause is often confirmed after its first effect, and then takes that effect's incident over. */
  function join({ incident, members }: OpenIncident, finding: Finding, changed: Set<Finding>) {
    if (finding.incidentId !== incident.id) changed.add(finding);
    finding.incidentId = incident.id;
    members.set(finding.key, finding);
    const lead = members.get(incident.key);
    if (lead && explains(finding, lead)) {
      Object.assign(incident, { key: finding.key, kind: finding.kind });
    }
    if (incident.key !== finding.key) return;
    for (const member of members.values()) {
      if (member.until === null || member.causeId || !explains(finding, member)) continue;
      changed.add(Object.assign(member, { causeId: finding.id }));
    }
  }

  /** Returns the incident if it changed. */
  function refresh({ incident, members }: OpenIncident, at: number, changed: Set<Finding>) {
    const findings = [...members.values()];
    for (const { severity, lastHeldAt } of findings) {
      incident.severity = worseSeverity(incident.severity, severity);
      incident.lastHeldAt = Math.max(incident.lastHeldAt, lastHeldAt);
    }
    const lead = members.get(incident.key);
    if (lead) {
      incident.subject = lead.subject;
      incident.summary = lead.until === null ? lead.summary : lead.pastSummary;
    }
    const quiet = at - incident.lastHeldAt >= thresholds.incidentQuietSeconds * SECOND_MS;
    if (quiet && findings.every(({ until }) => until !== null)) {
      incident.closedAt = incident.lastHeldAt;
      open.delete(incident.id);
    } else if (!findings.some((finding) => changed.has(finding))) return [];
    return [{ ...incident }];
  }

  return {
    /** Adds to `changed` each finding that it links, and returns the incidents that changed. */
    update(at: number, findings: Finding[], roots: Map<Finding, Finding>, changed: Set<Finding>) {
      const rootsFirst = findings.toSorted((a, b) => Number(roots.has(a)) - Number(roots.has(b)));
      for (const finding of changed) {
        if (finding.until === null) continue;
        open.get(finding.incidentId ?? '')?.members.set(finding.key, finding);
      }
      for (const finding of rootsFirst) {
        if (isAdvisory(finding.kind) || finding.expected) continue;
        const entry = incidentFor(finding, roots.get(finding));
        if (entry) join(entry, finding, changed);
      }
      return [...open.values()].flatMap((entry) => refresh(entry, at, changed));
    },
  };
}
