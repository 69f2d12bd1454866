import { isEqual } from 'es-toolkit';
import { groupBy } from '@/lib/analysis/group-by';
import type { Neighbours, Stitched } from '@/lib/model/backfill';
import type { Finding, FindingLinks } from '@/lib/model/finding';
import { pollWeight } from '@/lib/model/sparse-polls';
import type { Thresholds } from '@/lib/model/thresholds';
import { SECOND_MS } from '@/lib/model/time-range';
import { isCounted, underStoredKey } from './counted';
import type { JudgedStretch } from './judged-stretch';
import { stitchCoverage } from './stitch-coverage';
import { lastOf, seamMs, stitchFindings, type StitchedFinding } from './stitch-findings';
import { stitchIncidents, type StitchedIncident } from './stitch-incidents';

/** Points each finding's links at the ids that its cause and its incident now have. */
function relinked(
  findings: StitchedFinding[],
  incidents: StitchedIncident[],
  pastIds: Set<string>,
): Finding[] {
  const heirs = groupBy(
    findings.flatMap(({ finding, pieces }) =>
      pieces.map((was) => ({ id: was.finding.id, finding })),
    ),
    ({ id }) => id,
  );
  const homes = new Map(incidents.flatMap((home) => home.members.map((one) => [one, home])));
  const kept = (id: string) => (pastIds.has(id) ? null : id);

  return findings.map(({ finding }) => {
    const home = homes.get(finding);
    function moved({ causeId, incidentId }: FindingLinks, at: number): FindingLinks {
      const causes = heirs.get(causeId ?? '')?.map((heir) => heir.finding);
      const cause = causes?.findLast(({ since }) => since <= at) ?? causes?.[0];
      const heir = [home, ...incidents].find((one) => one?.madeOf.includes(incidentId ?? ''));
      return {
        causeId: causeId && (cause?.id ?? kept(causeId)),
        incidentId: incidentId && (heir?.incident.id ?? kept(incidentId)),
      };
    }
    const linked = finding.linked
      .map((link) => ({ at: link.at, ...moved(link, link.at) }))
      .filter(({ causeId, incidentId }, index, all) => {
        const before = all[index - 1];
        return !before || causeId !== before.causeId || incidentId !== before.incidentId;
      });
    return { ...finding, ...moved(finding, linked.at(-1)?.at ?? finding.since), linked };
  });
}

/** What has to be stored so that the stretch and what lies around it read as one unbroken run. */
export function stitch(past: JudgedStretch, stored: Neighbours, thresholds: Thresholds): Stitched {
  const intervalMs = [...past.coverage, ...stored.coverage].reduce(
    (most, run) => Math.max(most, run.intervalMs),
    0,
  );
  const seam = {
    coverage: past.coverage,
    counted: past.findings.filter(isCounted),
    intervalMs,
    clearPolls: Math.ceil(thresholds.clearPolls / pollWeight(intervalMs, thresholds.clearPolls)),
    quietMs: thresholds.incidentQuietSeconds * SECOND_MS,
    lastPollAt: stored.lastPollAt,
  };
  // The admin API knows better than a gauge, wherever it was asked.
  const wasJudgedLive = ({ kind, since }: Finding) =>
    stored.coverage.some(
      (run) =>
        run.since <= since &&
        since <= run.until &&
        !run.metricsOnly &&
        run.made.some((check) => check.kind === kind && check.brokers.length === 0),
    );
  const found = past.findings
    .filter((finding) => !wasJudgedLive(finding))
    .map((finding) => underStoredKey(finding, stored.findings, seamMs(seam)));
  const stitched = stitchFindings(stored.findings, found, seam);
  const incidents = stitchIncidents(
    stitched,
    { stored: stored.incidents, past: past.incidents },
    seam,
  );

  const storedIds = new Set([...stored.findings, ...stored.incidents].map(({ id }) => id));
  const namedInPast = past.findings
    .flatMap(({ id, linked }) => [id, ...linked.flatMap((link) => [link.causeId, link.incidentId])])
    .filter((id): id is string => id !== null && !storedIds.has(id));
  const findings = relinked(stitched, incidents, new Set(namedInPast));
  const before = new Map(stored.findings.map((finding) => [finding.id, finding]));
  const findingIds = new Set(findings.map(({ id }) => id));
  const incidentIds = new Set(incidents.map(({ incident }) => incident.id));

  const inside = past.coverage.filter(({ since }) => since < past.to);
  const under = stored.coverage.filter(({ since, until }) => until >= past.from && since < past.to);
  return {
    findings: findings.filter((finding) => !isEqual(finding, before.get(finding.id))),
    moves: stitched.flatMap(({ finding, pieces }) =>
      pieces
        .filter((piece) => piece.finding.id !== finding.id)
        .map((piece) => ({
          fromId: piece.finding.id,
          toId: finding.id,
          since: piece.spells[0]?.since ?? 0,
          until: lastOf(piece).until,
        })),
    ),
    goneFindings: [...stored.findings.filter(({ spells }) => spells.length > 0), ...past.findings]
      .map(({ id }) => id)
      .filter((id) => !findingIds.has(id)),
    incidents: incidents.map(({ incident }) => incident),
    goneIncidents: incidents.flatMap(({ madeOf }) => madeOf).filter((id) => !incidentIds.has(id)),
    coverage: stitchCoverage(under, inside),
    goneCoverage: under.map(({ since }) => since),
  };
}
