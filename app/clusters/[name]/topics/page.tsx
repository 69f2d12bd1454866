import { clusterPage } from '@/app/_components/cluster-page';
import { EmptyState } from '@/app/_components/empty-state';
import { Link } from '@/app/_components/link';
import { NoneOfTheTeams } from '@/app/_components/none-of-the-teams';
import { Notice } from '@/app/_components/notice';
import { Prose } from '@/app/_components/prose';
import { PageHeader } from '@/app/_components/section';
import { DataTable } from '@/app/_components/table/data-table';
import { whyAdminIsMissing } from '@/app/_data/metrics-alone';
import { TABLE_PARAMETERS } from '@/app/_lib/table-state';
import { loadTopicAdvisories } from '@/lib/queries/topic';
import { loadTopicList } from '@/lib/queries/topic-summaries';
import { formatCount } from '@/lib/model/units';
import { topicColumns } from './topic-columns';

export const metadata = { title: 'Topics' };

const ADVISORIES_SHOWN = 4;

export default clusterPage(async (view) => {
  const { links, query } = view;
  const [topics, advisories] = await Promise.all([loadTopicList(view), loadTopicAdvisories(view)]);
  const unshown = advisories.length - ADVISORIES_SHOWN;
  return (
    <>
      <PageHeader
        title="Topics"
        hint="Means over the range, ranked by the produce requests that each topic costs."
      />
      {advisories.length > 0 && (
        <Notice>
          {advisories.slice(0, ADVISORIES_SHOWN).map(({ id, summary, subject }) => (
            <p key={id}>
              <Prose>{summary}</Prose>{' '}
              <Link href={links.topic(subject.topic ?? '')}>What to do</Link>
            </p>
          ))}
          {unshown > 0 && (
            <p>
              <Link href={links.triage()}>Triage</Link> has{' '}
              {formatCount(unshown, 'more advisory', 'more advisories')}.
            </p>
          )}
        </Notice>
      )}
      {topics.length === 0 ? (
        <EmptyState title="No topic was seen in this range">
          {view.role === 'member' ? (
            <p>
              <NoneOfTheTeams teams={view.teams} kind="topic" />
            </p>
          ) : (
            <p>
              Topics come from{' '}
              {!view.lacksAdmin
                ? 'the admin API, which lists only those with a Describe ACL'
                : 'the brokers’ metrics, once they have traffic'}
              . Try a longer range, or see <Link href={links.setup()}>Setup</Link>.
            </p>
          )}
        </EmptyState>
      ) : (
        <DataTable
          noun="topic"
          rows={topics}
          columns={topicColumns(advisories)}
          query={query}
          csv={view.csvOf('/topics')}
        />
      )}
      {topics.length > 0 && view.lacksAdmin && (
        <Notice tone="unknown">
          Partitions, sizes and skew are not known. {whyAdminIsMissing(view)}
        </Notice>
      )}
    </>
  );
}, TABLE_PARAMETERS);
