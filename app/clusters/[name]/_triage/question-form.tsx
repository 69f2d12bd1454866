import { Link } from '@/app/_components/link';
import { QueryForm } from '@/app/_components/query-form';
import type { ClusterView } from '@/app/_data/cluster-view';
import { describeQuestion } from '@/app/_lib/question';
import type { Query } from '@/app/_lib/search-params';
import { shortenWords } from '@/app/_lib/short-name';
import { QUESTION_KINDS, type TriageQuestion } from '@/lib/model/triage';
import { visibleName } from '@/lib/text/visible-name';
import { asking, type Asked } from './typed-name';

const LABEL = 'Client, user, topic or group';
const MOST_OFFERED = 5;

/** What else the name is, or what may have been meant by one that was not seen. */
export function OtherNames({
  query,
  asked: { question, unsure },
  suggestions = [],
}: {
  query: Query;
  asked: Asked;
  suggestions?: TriageQuestion[];
}) {
  const isSeveral = unsure !== undefined && unsure.seen.length > 1;
  const others = unsure ? (isSeveral ? unsure.seen.slice(1) : unsure.similar) : suggestions;
  if (!unsure && others.length === 0) return null;
  return (
    <p className="flex flex-wrap gap-x-2 text-[13px] wrap-anywhere">
      {unsure && !isSeveral && (
        <span>No client, user, topic or group of that name was seen in this range.</span>
      )}
      {others.length > 0 && <span>{isSeveral ? 'The same name is also' : 'Did you mean'}</span>}
      {others.slice(0, MOST_OFFERED).map((other, index) => (
        <Link key={index} href={asking(query, { ...(unsure?.kept ?? question), ...other })}>
          {shortenWords(describeQuestion(other))}
        </Link>
      ))}
    </p>
  );
}

export function QuestionForm({
  view: { query, role, teams, cluster },
  asked: { question, unsure },
  team,
}: {
  /** Without a cluster, it asks them all. */
  view: Pick<ClusterView, 'query' | 'role' | 'teams'> & Partial<Pick<ClusterView, 'cluster'>>;
  asked: Asked;
  team?: string;
}) {
  const isMember = role === 'member';
  const isNarrowed = Object.keys(question).length > 0;
  return (
    <QueryForm
      query={{ ...query, ...question }}
      keep={['from', 'to', 'at', ...QUESTION_KINDS]}
      aria-label="Narrow the verdict"
      className="flex flex-wrap items-center gap-1.5 max-sm:order-1 print:hidden"
    >
      <span className="mr-1.5 text-[13px] font-medium max-sm:hidden">Who says it is slow?</span>
      <input
        name="who"
        aria-label={LABEL}
        placeholder={LABEL}
        defaultValue={unsure && visibleName(unsure.text)}
        autoCapitalize="off"
        autoComplete="off"
        spellCheck={false}
        className="field w-40 min-w-40 flex-1 sm:max-w-80"
      />
      {teams.length > (isMember ? 1 : 0) && (
        <select
          name="team"
          aria-label="Team"
          defaultValue={team}
          className="field max-w-26 sm:max-w-48"
        >
          <option value="">{isMember ? 'All your teams' : 'Any team'}</option>
          {teams.map(({ name }) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </select>
      )}
      <button className="button button-primary">Check</button>
      {isNarrowed && (
        <label className="ml-1.5 flex items-center gap-1.5 text-[13px]">
          <input key={describeQuestion(question)} type="checkbox" name="add" value="true" />
          Add to the question
        </label>
      )}
      {(isNarrowed || team) && (
        <Link href={asking({ ...query, team: undefined }, {})} className="link ml-1.5 text-[13px]">
          {isMember ? 'Whole team' : cluster ? 'Whole cluster' : 'Everyone'}
        </Link>
      )}
    </QueryForm>
  );
}
