import { uniq } from 'es-toolkit';
import type { Evidence } from '@/lib/model/finding';
import type { Team } from '@/lib/model/teams';
import { formatByteRate, formatCount } from '@/lib/model/units';
import { capital, say } from '@/lib/text/words';
import { groupBy } from '../../group-by';
import { formatDayTime } from '../calendar';
import type { Loss } from '../failover/failover';
import { formatUse } from '../resources';
import { soleOwner, type FoundAction, type ReviewFigures } from '../review';
import {
  describeAffected,
  describeAnyOf,
  describeConsequence,
  describeLeaderMoves,
  describeLost,
  describeStrain,
} from '../wording';

function evidenceOf(loss: Loss, { peak, zone }: ReviewFigures): Evidence[] {
  const { offline, underMinIsr, heirs, strain } = loss;
  const evidence: (Evidence | false | null)[] = [
    offline.count > 0 && { label: 'No replica left in sync', observed: describeAffected(offline) },
    underMinIsr.count > 0 && { label: 'Under min ISR', observed: describeAffected(underMinIsr) },
    heirs.length > 0 && { label: 'Leaders that move', observed: describeLeaderMoves(loss) },
    strain && {
      label: 'Nearest to its limit',
      observed: capital(describeStrain(loss) ?? ''),
      threshold: formatUse(strain.resource, strain.limit),
    },
    peak && {
      label: 'At the cluster’s peak',
      observed: `${formatDayTime(peak.range.from, zone)}, ${formatByteRate(peak.clientBytesPerSec)} to and from clients`,
    },
  ];
  return evidence.flatMap((each) => each || []);
}

function remedyFor({ outcome, rack }: Loss, { sizes, liveBrokers }: ReviewFigures): string {
  if (outcome === 'unavailable') {
    return rack === null
      ? 'Give these topics more in-sync replicas than min.insync.replicas: usually 3 and 2. If their loss is acceptable, list them under expected.topics in the config.'
      : 'Reassign these partitions so that their replicas lie in at least three racks.';
  }
  const needed = sizes[0]?.brokers ?? 0;
  return needed > liveBrokers
    ? `Even when spread evenly, this load needs ${formatCount(needed, 'broker')}, and the cluster has ${liveBrokers}. Add brokers, or cut the load.`
    : 'There are enough brokers, but leadership falls unevenly. Reorder the replicas so that a broker’s partitions have different second choices, and the busiest broker leads fewer.';
}

/** One action for outages and one for overload, of brokers and of racks. */
export function failoverActions(figures: ReviewFigures, teams: readonly Team[]): FoundAction[] {
  const failing = figures.losses.filter(
    ({ outcome }) => !['survives', 'unknown'].includes(outcome),
  );
  const alike = groupBy(
    failing,
    ({ rack, outcome }) => `${rack === null} ${outcome === 'unavailable'}`,
  );
  return [...alike.values()].map(([worst, ...others]) => {
    const likewise =
      others.length > 0 ? say` Losing ${describeAnyOf(others)} is not safe either.` : '';
    const when = worst.outcome === 'unavailable' ? '' : ' at the week’s peak';
    const ofRack = worst.rack !== null;
    const topics = uniq(
      [worst, ...others].flatMap(({ offline, underMinIsr }) => [
        ...offline.topics,
        ...underMinIsr.topics,
      ]),
    );
    const concernOf = (topic: string | null) => ({ kind: 'failover' as const, ofRack, topic });
    return {
      kind: 'failover',
      severity: worst.outcome === 'tight' || worst.rack !== null ? 'warning' : 'critical',
      subject: worst.rack === null ? { broker: worst.lost[0] } : {},
      summary: say`Losing ${describeLost(worst)}${when} would ${describeConsequence(worst)}.${likewise}`,
      evidence: evidenceOf(worst, figures),
      advice: [{ text: remedyFor(worst, figures) }],
      concerns: [concernOf(topics[0] ?? null), ...topics.slice(1).map(concernOf)],
      // A team chooses its topics' copies, but not the racks that they lie in.
      team: ofRack
        ? null
        : soleOwner(
            teams,
            topics.map((topic) => ({ topic })),
          ),
    };
  });
}
