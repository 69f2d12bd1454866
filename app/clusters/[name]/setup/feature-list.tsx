import { Prose } from '@/app/_components/prose';
import type { FeatureReport } from '@/lib/model/setup-report';
import { StatusRow } from './status-row';

const STATUSES = {
  missing: { label: 'Missing', tone: 'warning', rank: 0 },
  unchecked: { label: 'Cannot tell', tone: 'unknown', rank: 1 },
  works: { label: 'Works', tone: 'good', rank: 2 },
  optional: { label: 'Off', rank: 3 },
} as const;

export function FeatureList({ features }: { features: FeatureReport[] }) {
  const gapsFirst = features.toSorted((a, b) => STATUSES[a.status].rank - STATUSES[b.status].rank);
  return (
    <ul className="card divide-y">
      {gapsFirst.map(({ name, status, detail }) => (
        <StatusRow key={name} name={name} status={STATUSES[status]}>
          <Prose>{detail}</Prose>
        </StatusRow>
      ))}
    </ul>
  );
}
