import { maxBy, uniq } from 'es-toolkit';
import type { StoredRange } from '@/lib/answer/answer-facts';
import { withFiguresIn } from '@/lib/answer/in-range';
import { pollsFor } from '@/lib/answer/scrape-times';
import type { Coverage, Finding, Measurement, Spell } from '@/lib/model/finding';
import { InputError } from '@/lib/model/input-error';
import type { PollBatch } from '@/lib/model/poll-batch';
import type { Mark } from '@/lib/model/samples';
import type { TimeRange } from '@/lib/model/time-range';
import { formatNumber, formatUtc } from '@/lib/model/units';

/** Spells, runs of coverage and marks. Each takes a few kilobytes. */
const MOST_RECORDS = 30_000;

interface KeptSpell {
  spell: Spell;
  /** Its last measurement before the range's end, and its worst in the range. */
  figures: Measurement[];
}

/** Keeps of a run of polls only what the store would give about one range. */
export function createRangeRecords(range: TimeRange) {
  const findings = new Map<string, { finding: Finding; spells: Map<number, KeptSpell> }>();
  const coverage = new Map<number, Coverage>();
  const marks: Mark[] = [];
  let spellCount = 0;

  function keep(finding: Finding) {
    const spells = findings.get(finding.id)?.spells ?? new Map<number, KeptSpell>();
    spellCount -= spells.size;
    for (const spell of finding.spells)
      spells.set(spell.since, { spell, figures: spells.get(spell.since)?.figures ?? [] });
    const isOverBefore = (finding.overBy ?? Infinity) < range.from;
    if (isOverBefore) return void findings.delete(finding.id);
    spellCount += spells.size;
    findings.set(finding.id, { finding, spells });
  }

  function measure(findingId: string, measurement: Measurement, polls: TimeRange) {
    const { at } = measurement;
    const spells = [...(findings.get(findingId)?.spells.values() ?? [])];
    const kept = spells.findLast(({ spell }) => spell.since <= at);
    if (!kept || at > polls.to) return;
    const inside = [measurement, ...kept.figures].filter((one) => one.at >= range.from);
    kept.figures = uniq([measurement, maxBy(inside, ({ intensity }) => intensity) ?? measurement]);
  }

  return {
    add({ at, judgement, marks: newMarks }: PollBatch): void {
      for (const finding of judgement.findings) keep(finding);
      for (const { findingId, measurement } of judgement.measurements)
        measure(findingId, measurement, pollsFor(range, [judgement.coverage]));
      coverage.set(judgement.coverage.since, judgement.coverage);
      if (at >= range.from) marks.push(...newMarks);
      if (spellCount + coverage.size + marks.length <= MOST_RECORDS) return;
      throw new InputError(
        'range-too-long',
        `By ${formatUtc(at)} this range has over ${formatNumber(MOST_RECORDS)} changes, more than one answer can hold. Ask about a shorter one, or let brakelight serve store it.`,
      );
    },

    stored(now: number): StoredRange {
      const runs = [...coverage.values()];
      const polls = pollsFor(range, runs);
      return {
        range,
        now,
        findings: [...findings.values()].map(({ finding, spells }) => ({
          ...finding,
          spells: [...spells.values()].map(({ spell, figures }) =>
            withFiguresIn(polls, spell, figures),
          ),
        })),
        coverage: runs,
        marks,
        quotaEdits: [],
      };
    },
  };
}
