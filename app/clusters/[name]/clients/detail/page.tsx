import { Owner } from '@/app/_components/owner';
import { clusterPage } from '@/app/_components/cluster-page';
import { EmptyState } from '@/app/_components/empty-state';
import { Link } from '@/app/_components/link';
import { IdentityName, namedClient, NameLink } from '@/app/_components/names';
import { ClientNotSeen } from '@/app/_components/not-seen';
import { Notice } from '@/app/_components/notice';
import { Prose } from '@/app/_components/prose';
import { PageHeader } from '@/app/_components/section';
import { DataTable } from '@/app/_components/table/data-table';
import { toneOf } from '@/app/_components/verdict';
import { TABLE_PARAMETERS } from '@/app/_lib/table-state';
import { loadClient } from '@/lib/queries/client';
import { loadVerdict } from '@/lib/queries/verdict';
import { questionOf } from '@/app/_lib/question';
import { toQuery, type SearchParams } from '@/app/_lib/search-params';
import { shortName } from '@/app/_lib/short-name';
import { plainText } from '@/lib/text/plain-text';
import { QuotaExplanation } from '../../quotas/quota-explanation';
import { clientColumns } from '../client-columns';
import { ClientCharts } from './client-charts';

export async function generateMetadata({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const { client, user } = toQuery(await searchParams);
  return { title: shortName(user && !client ? `User ${user}` : `Client ${client ?? ''}`) };
}

const PARAMETERS = ['client', 'user', 'topic', ...TABLE_PARAMETERS];

export default clusterPage(async (view) => {
  const { query, links } = view;
  const question = questionOf(query);
  const asked = { clientId: query.client ?? null, user: query.user || null };
  const [{ rows, histories, skew }, triage] = await Promise.all([
    loadClient(view, query),
    question.client || question.user ? loadVerdict(view, question) : null,
  ]);
  const identities = new Map(
    rows.map(({ user, clientId }) => [JSON.stringify([user, clientId]), { user, clientId }]),
  );
  const [onlyIdentity] = identities.size === 1 ? identities.values() : [];
  const columns = clientColumns(rows).map((column) =>
    onlyIdentity && ['clientId', 'user'].includes(column.key)
      ? { ...column, label: undefined }
      : column,
  );

  return (
    <>
      <PageHeader
        title={
          <>
            {asked.clientId && 'Client '}
            <IdentityName identity={asked} />
            <Owner of={namedClient(asked)} />
          </>
        }
        hint={
          <>
            <Link href={links.clients()}>All clients</Link>
            {asked.clientId && asked.user && (
              <>
                {' '}
                · of user <NameLink kind="user" name={asked.user} />
              </>
            )}
          </>
        }
        actions={
          <>
            {triage && (
              <Link href={links.triage(question)} className="button">
                Evidence, and a text for its team
              </Link>
            )}
            <a href="#quota" className="button">
              What quota should it have?
            </a>
          </>
        }
      />
      <div className="space-y-2 empty:hidden">
        {rows.length === 0 && <ClientNotSeen view={view} client={asked} />}
        {triage && (
          <Notice tone={toneOf(triage)} title={`${triage.headline}.`}>
            <Prose>{triage.summary}</Prose>
          </Notice>
        )}
        {skew.map((sentence) => (
          <Notice key={plainText(sentence)} title="Partition skew.">
            <Prose>{sentence}</Prose>
          </Notice>
        ))}
      </div>
      {rows.length === 0 ? (
        <EmptyState title="Nothing was counted under this name in this range">
          <p>
            Names are case-sensitive. Try a longer range, or{' '}
            <Link href={links.clients({ q: query.client ?? query.user })}>search the clients</Link>.
          </p>
        </EmptyState>
      ) : (
        <div className="space-y-3">
          <DataTable
            noun="row"
            rows={rows}
            columns={columns}
            query={query}
            pageSize={10}
            csv={view.csvOf('/clients', { client: query.client, user: asked.user })}
          />
          <ClientCharts view={view} histories={histories} namesEach={!onlyIdentity} />
        </div>
      )}
      <QuotaExplanation view={view} client={onlyIdentity ?? asked} real={!onlyIdentity} />
    </>
  );
}, PARAMETERS);
