import { Badge } from '@/app/_components/badge';
import { Action } from '@/app/_components/finding-row';
import { fleetPage } from '@/app/_components/fleet-page';
import { Link } from '@/app/_components/link';
import { LinkScope } from '@/app/_components/link-scope';
import { SubjectLinks } from '@/app/_components/names';
import { Prose } from '@/app/_components/prose';
import { DataTable, type Column } from '@/app/_components/table/data-table';
import { TimeSpan } from '@/app/_components/time';
import { VerdictBadge } from '@/app/_components/verdict';
import { VerdictCard } from '@/app/_components/verdict-card';
import { clusterLinks } from '@/app/_lib/links';
import { withQuery, type Query } from '@/app/_lib/search-params';
import { TABLE_PARAMETERS } from '@/app/_lib/table-state';
import { WORST_FIRST, type ClusterAnswer } from '@/lib/answer/across-clusters';
import { rootCauses } from '@/lib/answer/harm-order';
import { worseSeverity } from '@/lib/model/finding';
import type { TriageQuestion } from '@/lib/model/triage';
import { formatCount, formatNames } from '@/lib/model/units';
import { loadFleetTriage, readNameInFleet } from '@/lib/queries/fleet/triage';
import { asTeam } from '@/lib/queries/scope';
import { joined } from '@/lib/text/words';
import { OtherNames, QuestionForm } from '../clusters/[name]/_triage/question-form';
import { askedIn, QUESTION_PARAMETERS } from '../clusters/[name]/_triage/typed-name';

export const metadata = { title: 'Triage of all clusters' };

const ASIDES = { 'name-not-seen': 'Not seen here', retired: 'No longer watched' };

const MOST_ACTIONS = 3;

function Why({ answer }: { answer: ClusterAnswer }) {
  const { sentence, qualifiers, verdict, aside } = answer;
  const holding = aside
    ? []
    : rootCauses(answer).filter(({ ongoing, expected }) => ongoing && !expected);
  return (
    <div
      data-verdict={verdict}
      className={`min-w-48 space-y-1 wrap-anywhere ${aside ? 'text-muted' : ''}`}
    >
      <p>
        <Prose>{sentence}</Prose>{' '}
        <span className="text-muted">
          <Prose>{joined(qualifiers, ' ')}</Prose>
        </span>
      </p>
      {holding.slice(0, MOST_ACTIONS).map(({ key, title, subject, action }) => (
        <div key={key} className="flex flex-wrap gap-x-2">
          {holding.length > 1 && (
            <>
              <span className="font-medium">{title}</span>
              <SubjectLinks subject={subject} />
            </>
          )}
          <Action>{action}</Action>
        </div>
      ))}
      {holding.length > MOST_ACTIONS && (
        <p className="text-muted">
          And {formatCount(holding.length - MOST_ACTIONS, 'more cause')}, on the cluster’s page.
        </p>
      )}
    </div>
  );
}

const columnsFor = (query: Query, question: TriageQuestion): Column<ClusterAnswer>[] => [
  {
    key: 'cluster',
    label: 'Cluster',
    value: ({ cluster }) => cluster,
    cell: ({ cluster }) => (
      <Link
        href={clusterLinks(cluster, query).page('', {
          ...question,
          team: query.team || null,
        })}
        className="link font-semibold wrap-anywhere"
      >
        {cluster}
      </Link>
    ),
  },
  {
    key: 'verdict',
    label: 'Verdict',
    answers: true,
    value: ({ verdict }) => verdict,
    text: ({ headline }) => headline,
    sortKey: ({ verdict }) => WORST_FIRST.indexOf(verdict),
    cell: (answer) =>
      answer.aside ? <Badge>{ASIDES[answer.aside]}</Badge> : <VerdictBadge triage={answer} />,
  },
  {
    key: 'summary',
    label: 'Why, and what to do',
    answers: true,
    value: ({ summary }) => summary,
    cell: (answer) => (
      <LinkScope cluster={answer.cluster} from={query.from} to={query.to}>
        <Why answer={answer} />
      </LinkScope>
    ),
  },
];

export default fleetPage(
  async ({ viewer, query }) => {
    const asker = query.team ? asTeam(viewer, query.team) : viewer;
    const asked = await askedIn(query, (text) => readNameInFleet(asker, query, text));
    const { question } = asked;
    const { verdict, summary, clusters, ...range } = await loadFleetTriage(asker, query, question);
    const file = { ...range, ...question, team: query.team || null, format: 'csv', bom: 'true' };
    const warnings = clusters.flatMap(({ warning }) => warning ?? []);
    const warning = warnings.length > 0 ? warnings.reduce(worseSeverity) : null;
    const qualifiers = warning
      ? [
          `With a warning: ${formatNames(clusters.filter((one) => one.warning).map(({ cluster }) => cluster))}.`,
        ]
      : [];
    return (
      <div className="space-y-3">
        <VerdictCard
          answer={{
            verdict,
            warning,
            headline: 'Triage of all clusters',
            sentence: summary,
            qualifiers,
          }}
          scope={
            <>
              Most urgent first · <TimeSpan range={range} />
            </>
          }
        >
          <OtherNames query={query} asked={asked} />
        </VerdictCard>
        <QuestionForm
          view={{ ...viewer, query }}
          asked={asked}
          team={query.team ? asker.memberOf[0] : undefined}
        />
        <DataTable
          noun="cluster"
          rows={clusters}
          columns={columnsFor(query, question)}
          query={query}
          csv={withQuery('/api/v1/triage', file)}
          pageSize={200}
        />
      </div>
    );
  },
  { parameters: [...QUESTION_PARAMETERS, ...TABLE_PARAMETERS] },
);
