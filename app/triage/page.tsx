import { Answer } from '@/app/_components/answer';
import { Badge } from '@/app/_components/badge';
import { DownloadLink } from '@/app/_components/download-link';
import { fleetPage } from '@/app/_components/fleet-page';
import { Link } from '@/app/_components/link';
import { LinkScope } from '@/app/_components/link-scope';
import { Prose } from '@/app/_components/prose';
import { PageHeader } from '@/app/_components/section';
import { DataTable, type Column } from '@/app/_components/table/data-table';
import { TimeSpan } from '@/app/_components/time';
import { VERDICT_TONES, VerdictBadge } from '@/app/_components/verdict';
import { clusterLinks } from '@/app/_lib/links';
import { questionOf } from '@/app/_lib/question';
import { withQuery, type Query } from '@/app/_lib/search-params';
import { TABLE_PARAMETERS } from '@/app/_lib/table-state';
import { WORST_FIRST, type ClusterAnswer } from '@/lib/answer/across-clusters';
import { QUESTION_KINDS } from '@/lib/model/triage';
import { loadFleetTriage } from '@/lib/queries/fleet/triage';
import { asTeam } from '@/lib/queries/scope';
import { QuestionForm } from '../clusters/[name]/_triage/question-form';

export const metadata = { title: 'Triage of all clusters' };

const ASIDES = { 'name-not-seen': 'Not seen here', retired: 'No longer watched' };

const columnsFor = (query: Query): Column<ClusterAnswer>[] => [
  {
    key: 'cluster',
    label: 'Cluster',
    value: ({ cluster }) => cluster,
    cell: ({ cluster }) => (
      <Link
        href={clusterLinks(cluster, query).page('', {
          ...questionOf(query),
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
    value: ({ verdict }) => verdict,
    text: ({ headline }) => headline,
    sortKey: ({ verdict }) => WORST_FIRST.indexOf(verdict),
    cell: (answer) =>
      answer.aside ? <Badge>{ASIDES[answer.aside]}</Badge> : <VerdictBadge triage={answer} />,
  },
  {
    key: 'summary',
    label: 'Why',
    value: ({ summary }) => summary,
    cell: ({ cluster, summary, verdict, aside }) => (
      <p data-verdict={verdict} className={`min-w-64 wrap-anywhere ${aside ? 'text-muted' : ''}`}>
        <LinkScope cluster={cluster} from={query.from} to={query.to}>
          <Prose>{summary}</Prose>
        </LinkScope>
      </p>
    ),
  },
];

export default fleetPage(
  async ({ viewer, query }) => {
    const asker = query.team ? asTeam(viewer, query.team) : viewer;
    const question = questionOf(query);
    const { verdict, summary, clusters, ...range } = await loadFleetTriage(asker, query, question);
    const file = { ...range, ...question, team: query.team || null, format: 'csv', bom: 'true' };
    return (
      <>
        <PageHeader
          title="Triage of all clusters"
          hint={
            <>
              Most urgent first · <TimeSpan range={range} />
            </>
          }
          actions={<DownloadLink href={withQuery('/api/v1/triage', file)}>CSV</DownloadLink>}
        />
        <Answer
          question="Is Kafka slow, or throttling?"
          tone={VERDICT_TONES[verdict]}
          answer={summary}
        />
        <QuestionForm
          view={{ ...viewer, query }}
          question={question}
          team={query.team ? asker.memberOf[0] : undefined}
        />
        <DataTable
          noun="cluster"
          rows={clusters}
          columns={columnsFor(query)}
          query={query}
          pageSize={200}
        />
      </>
    );
  },
  { parameters: [...QUESTION_KINDS, 'team', ...TABLE_PARAMETERS] },
);
