import { Link } from '@/app/_components/link';
import { QueryForm } from '@/app/_components/query-form';
import type { ClusterView } from '@/app/_data/cluster-view';
import { changeQuery } from '@/app/_lib/search-params';
import type { TriageQuestion } from '@/lib/model/triage';

const FIELDS = { client: 'Client id', user: 'User', topic: 'Topic', group: 'Group' };

export function QuestionForm({
  view: { query, role, teams, cluster },
  question,
  team,
}: {
  /** Without a cluster, it asks them all. */
  view: Pick<ClusterView, 'query' | 'role' | 'teams'> & Partial<Pick<ClusterView, 'cluster'>>;
  question: TriageQuestion;
  team?: string;
}) {
  const isMember = role === 'member';
  return (
    <QueryForm
      query={query}
      aria-label="Narrow the verdict"
      className="flex flex-wrap items-center gap-1.5 print:hidden"
    >
      <span className="mr-1.5 text-[13px] font-medium max-sm:w-full">Who says it is slow?</span>
      {teams.length > (isMember ? 1 : 0) && (
        <select name="team" aria-label="Team" defaultValue={team} className="field max-w-48">
          <option value="">{isMember ? 'All your teams' : 'Any team'}</option>
          {teams.map(({ name }) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </select>
      )}
      {Object.entries(FIELDS).map(([name, label]) => (
        <input
          key={name}
          name={name}
          aria-label={label}
          placeholder={label}
          defaultValue={question[name as keyof TriageQuestion]}
          autoCapitalize="off"
          spellCheck={false}
          className="field w-16 flex-1 sm:max-w-48"
        />
      ))}
      <button className="button button-primary">Check</button>
      {(Object.keys(question).length > 0 || team) && (
        <Link
          href={changeQuery({}, { from: query.from, to: query.to, at: query.at })}
          className="link text-[13px] max-sm:w-full sm:ml-1.5"
        >
          {isMember ? 'Whole team' : cluster ? 'Whole cluster' : 'Everyone'}
        </Link>
      )}
    </QueryForm>
  );
}
