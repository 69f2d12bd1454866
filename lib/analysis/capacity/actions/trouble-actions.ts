import type { Team } from '@/lib/model/teams';
import { HOUR_MS } from '@/lib/model/time-range';
import { formatCount, formatDuration } from '@/lib/model/units';
import { named } from '@/lib/text/named';
import { say } from '@/lib/text/words';
import { groupBy } from '../../group-by';
import { formatDayTime } from '../calendar';
import { soleOwner, type FoundAction, type ReviewFigures } from '../review';

/** A rolling restart takes less. */
const LONG_UNDER_REPLICATED_MS = HOUR_MS;
const RECURRING = 3;

export function replicationActions({ replication }: ReviewFigures): FoundAction[] {
  const [short, failing] = [replication.underReplicatedMs ?? 0, replication.underMinIsrMs ?? 0];
  if (short < LONG_UNDER_REPLICATED_MS && failing === 0) return [];
  const refused = failing > 0 ? `, and refused writes for ${formatDuration(failing)}` : '';
  return [
    {
      kind: 'replication',
      severity: 'warning',
      subject: {},
      summary: `Partitions were under-replicated for ${formatDuration(short)}${refused}.`,
      evidence: [
        {
          label: 'Short of a replica',
          observed: formatDuration(short),
          threshold: formatDuration(LONG_UNDER_REPLICATED_MS),
        },
        { label: 'Under min ISR or offline', observed: formatDuration(failing), threshold: 'any' },
      ],
      advice: [{ text: 'The ISR page for this week names the broker that fell behind.' }],
      concerns: [{ kind: 'replication' }],
      team: null,
    },
  ];
}

/** Throttling is left to the quota actions. */
export function recurringIncidentActions(
  { incidents, zone }: ReviewFigures,
  teams: readonly Team[],
): FoundAction[] {
  const ofBrokers = incidents.filter(({ sways }) => sways !== 'throttled');
  return [...groupBy(ofBrokers, ({ kind, subject }) => `${kind} ${subject.broker}`).values()]
    .filter((same) => same.length >= RECURRING)
    .map((same) => {
      const [{ kind, title, subject }] = same;
      const where = subject.broker === undefined ? '' : say` on ${named.broker(subject.broker)}`;
      return {
        kind: 'incidents',
        severity: 'warning',
        subject: { broker: subject.broker },
        summary: say`${title}${where} caused ${formatCount(same.length, 'incident')}.`,
        evidence: same.slice(0, RECURRING).map(({ openedAt, summary }) => ({
          label: formatDayTime(openedAt, zone),
          observed: summary,
        })),
        advice: [
          { text: 'It will come back. Compare the incidents for a common hour, client or topic.' },
        ],
        concerns: [{ kind: 'incidents', cause: kind, broker: subject.broker }],
        // A broker's trouble is the operators', whoever loaded it.
        team:
          subject.broker === undefined
            ? soleOwner(
                teams,
                same.map((one) => one.subject),
              )
            : null,
      };
    });
}
