import { expect, test } from 'vitest';
import { SCENARIOS } from '@/e2e/scenarios/rounds/all';
import { tell } from '@/lib/answer/tell';
import { findingsOf } from '@/lib/diagnosis/testing/from-batches';
import { withheldMeasurement } from '@/lib/queries/team-view/facts';
import { troubleFor } from '@/lib/queries/team-view/findings';
import { createOwnership, namesInCluster } from '@/lib/queries/team-view/names';
import { marksFor } from '@/lib/queries/team-view/words';
import { inPlainText } from '@/lib/text/plain-text';
import { markedBatches, MARKED_TEAMS } from './support/marked-history';
import { leaksIn } from './support/team-walk';

const namesFor = (teams) => namesInCluster(createOwnership(teams, [teams[0].name]), [], []);

test.each(SCENARIOS.map(({ name }, turn) => [name, turn] as const))(
  'the findings of %s can be told to a team without any other name',
  async (name, turn) => {
    const { batches } = await markedBatches(name, turn);
    const findings = findingsOf(batches);
    const names = namesFor(MARKED_TEAMS);
    const marks = marksFor(
      batches.flatMap((batch) => batch.marks),
      names,
    );
    const shown = troubleFor(names, new Set()).findings(findings);
    expect(leaksIn(JSON.stringify([marks, shown]), 'red')).toEqual([]);

    // To a team that owns everything, withholding changes nothing: no harmless field is lost.
    const all = ['*'];
    const owner = namesFor([
      { name: 'all', clients: all, users: all, topics: all, consumerGroups: all },
    ]);
    for (const { kind, spells } of findings) {
      for (const { worst } of spells) {
        expect(withheldMeasurement(kind, worst, owner)).toEqual(worst);
        const told = inPlainText(tell(kind, withheldMeasurement(kind, worst, names), 'past'));
        expect(told.facts).not.toBeNull();
        expect(leaksIn(JSON.stringify(told), 'red')).toEqual([]);
      }
    }
  },
);
