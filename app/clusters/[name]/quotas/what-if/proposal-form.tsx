import { TextField } from '@/app/_components/query-form';
import type { ClusterView } from '@/app/_data/cluster-view';
import { ALL_QUOTA_KEYS } from '@/lib/analysis/quotas/limit-text';
import { isTicked } from '@/lib/analysis/quotas/proposal';
import { QuotaForm } from '../quota-frame';
import { keyTitle } from '../quota-words';

const PARTS = [
  { label: 'Client id', name: 'client', flag: 'defaultClient', noun: 'client' },
  { label: 'User', name: 'user', flag: 'defaultUser', noun: 'user' },
  { label: 'Address, for connections', name: 'ip', flag: 'defaultIp', noun: 'address' },
];

export function ProposalForm({ view }: { view: ClusterView }) {
  const { query } = view;
  return (
    <QuotaForm view={view} submit="Replay">
      <label className="flex w-full flex-col gap-1 sm:w-36">
        <span className="eyebrow">Quota</span>
        <select className="field" name="key" defaultValue={query.key}>
          {ALL_QUOTA_KEYS.map((key) => (
            <option key={key} value={key}>
              {keyTitle(key)}
            </option>
          ))}
        </select>
      </label>
      {PARTS.map(({ label, name, flag, noun }) => (
        <div key={name} className="w-full space-y-1 sm:w-auto">
          <TextField label={label} name={name} defaultValue={query[name]} />
          <label className="text-muted flex w-fit items-center gap-1.5 py-1 text-xs">
            <input
              type="checkbox"
              name={flag}
              value="true"
              defaultChecked={isTicked(query[flag])}
            />
            The default {noun}
          </label>
        </div>
      ))}
      <TextField
        label="Limit per broker"
        name="limit"
        defaultValue={query.limit}
        placeholder="5 MiB, or empty"
      />
      <TextField
        label="A burst to time"
        name="burst"
        defaultValue={query.burst}
        placeholder="95 MiB, or empty"
      />
    </QuotaForm>
  );
}
