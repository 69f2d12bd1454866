import { Section } from '@/app/_components/section';
import { DataTable, type Column } from '@/app/_components/table/data-table';
import type { ClusterView } from '@/app/_data/cluster-view';
import { candidateRules, type CandidateRule } from '@/lib/analysis/quotas/candidate-rules';
import { formatLimit } from '@/lib/analysis/quotas/limit-text';
import type { Words } from '@/lib/model/words';
import { loadQuotaFacts } from '@/lib/queries/quota-facts';
import { named } from '@/lib/text/named';
import { capital, say } from '@/lib/text/words';
import { keyTitle } from '../quota-words';

function whereItWins({ entity, hiddenBy }: CandidateRule, ofUser: boolean): Words {
  if (hiddenBy) {
    const leavesEmptyId = ofUser && entity.clientId === undefined;
    return say`${leavesEmptyId ? 'Only an empty client id' : 'Nobody'}: the rule for ${named.entity(hiddenBy.entity)} comes first`;
  }
  const name = ofUser ? entity.clientId : entity.user;
  if (!name) return `Any ${ofUser ? 'client id' : 'user'} without a stronger rule`;
  return capital(ofUser ? named.client({ clientId: name }) : named.user(name));
}

const columns = (ofUser: boolean): Column<CandidateRule>[] => [
  { key: 'rule', label: 'Rule for', text: ({ entity }) => named.entity(entity) },
  {
    key: 'value',
    label: 'Limit per broker',
    answers: true,
    value: ({ value }) => value,
    text: ({ key, value }) => formatLimit(key, value),
  },
  { key: 'key', label: 'Kind', value: ({ key }) => key, text: ({ key }) => keyTitle(key) },
  { key: 'winsFor', label: 'Wins for', text: (rule) => whereItWins(rule, ofUser) },
  {
    key: 'rank',
    label: 'Level',
    value: ({ rank }) => rank,
    format: String,
    source: 'DescribeClientQuotas',
  },
];

/** Where only one of the two names is given, the answer depends on the other. */
export async function CandidateTable({ view }: { view: ClusterView }) {
  const { client: clientId, user } = view.query;
  const facts = Boolean(user) !== Boolean(clientId) && (await loadQuotaFacts(view));
  const rules = facts && candidateRules(facts.quotas, { user, clientId });
  if (!rules || (!user && rules.every(({ entity }) => entity.user === undefined))) return null;
  const asked = user ? named.user(user) : named.client({ clientId: clientId ?? '' });
  const [missing, assumed] = user
    ? ['client id', 'an empty client id']
    : ['user', 'a client that does not authenticate'];
  return (
    <Section
      id="rules"
      title={say`Rules for ${asked}`}
      hint={
        rules.length > 0
          ? `Strongest first. Give the ${missing} too for one answer: the one below is for ${assumed}.`
          : 'No rule names it, and no other applies to it.'
      }
    >
      {rules.length > 0 && (
        <DataTable
          id="rules"
          noun="rule"
          rows={rules}
          columns={columns(Boolean(user))}
          query={view.query}
          pageSize={15}
        />
      )}
    </Section>
  );
}
