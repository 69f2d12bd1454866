import type { Stretch } from '@/lib/model/backfill';
import type { Coverage, Finding, Incident, Judgement, Spell } from '@/lib/model/finding';
import { worseOf } from '../spells';

/** What the rules made of a stretch of the past, and of the polls just after it. */
export interface JudgedStretch extends Stretch {
  /** Each with all its spells from the stretch's start on. None runs across the stretch's end. */
  findings: Finding[];
  incidents: Incident[];
  coverage: Coverage[];
}

type Figures = Pick<Spell, 'since' | 'until' | 'worst' | 'last'>;

interface Recorded {
  spell: Spell;
  /** What was seen of it in the stretch, and after. */
  sides: [inside?: Figures, after?: Figures];
}

function cutAtEdges({ spell, sides }: Recorded, { from, to }: Stretch): Spell[] {
  if (spell.until < from) return [];
  if (spell.since >= to || (spell.since >= from && spell.until < to)) return [spell];
  const [seenInside, after] = sides;
  // One that began on the stretch's last polls is first reported once it is confirmed, after them.
  const inside =
    spell.since >= from
      ? {
          until: spell.since,
          worst: spell.worst,
          last: spell.worst,
          ...seenInside,
          since: spell.since,
        }
      : seenInside;
  if (!inside) return after ? [{ ...spell, ...after }] : [];
  if (!after) return [{ ...spell, ...inside }];
  return [
    { ...spell, ...inside, end: 'changed', holdsUntil: after.since - 1 },
    { ...spell, ...after },
  ];
}

/** Gathers the judgements of a run that begins before the stretch and ends after it. */
export function createStretchRecorder(stretch: Stretch) {
  const { from, to } = stretch;
  const findings = new Map<string, { finding: Finding; spells: Map<number, Recorded> }>();
  const incidents = new Map<string, Incident>();
  const coverage: Coverage[] = [];
  let runSince: number | null = null;

  function addFinding(at: number, finding: Finding) {
    const spells = findings.get(finding.id)?.spells ?? new Map<number, Recorded>();
    findings.set(finding.id, { finding, spells });
    for (const spell of finding.spells) {
      const sides = spells.get(spell.since)?.sides ?? [];
      spells.set(spell.since, { spell, sides });
      if (spell.until !== at || at < from) continue;
      const [side, { last }] = [at < to ? 0 : 1, spell] as const;
      const { since = at, worst = last } = sides[side] ?? {};
      sides[side] = { since, until: at, worst: worseOf(worst, last), last };
    }
  }

  function cutFindings(): Finding[] {
    return [...findings.values()].flatMap(({ finding, spells: recorded }) => {
      const cut = [...recorded.values()].flatMap((each) => cutAtEdges(each, stretch));
      const since = cut[0]?.since ?? to;
      if (since >= to) return [];
      // The lead-in belongs to the stretch before, which says when it began.
      const spells = cut.map((spell) =>
        spell.runSince < since ? { ...spell, runSince: since, startSeen: false } : spell,
      );
      return { ...finding, since, spells };
    });
  }

  return {
    /** Without `covers`, the poll is left out of the coverage. */
    add(at: number, judgement: Judgement, covers: boolean): void {
      for (const finding of judgement.findings) addFinding(at, finding);
      for (const incident of judgement.incidents) incidents.set(incident.id, incident);
      const last = coverage.at(-1);
      const isSameRun =
        last && runSince === judgement.coverage.since && last.since < to === at < to;
      runSince = covers && at >= from ? judgement.coverage.since : null;
      if (runSince === null) return;
      if (isSameRun) last.until = at;
      else coverage.push({ ...judgement.coverage, since: at, until: at });
    },

    result: (): JudgedStretch => ({
      from,
      to,
      findings: cutFindings(),
      incidents: [...incidents.values()],
      coverage,
    }),
  };
}
