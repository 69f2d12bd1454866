import { ToneIcon, TONES } from '@/app/_components/badge';
import { Link } from '@/app/_components/link';
import { Prose } from '@/app/_components/prose';
import { TimeSpan } from '@/app/_components/time';
import { VERDICT_TONES } from '@/app/_components/verdict';
import type { ClusterView } from '@/app/_data/cluster-view';
import { shortenWords } from '@/app/_lib/short-name';
import { describeQuestion } from '@/app/_lib/question';
import { describeTeams } from '@/lib/model/teams';
import type { Answer, TriageQuestion } from '@/lib/model/triage';
import { named } from '@/lib/text/named';
import { joined, say } from '@/lib/text/words';

interface VerdictBannerProps {
  view: ClusterView;
  triage: Answer;
  question: TriageQuestion;
}

export function VerdictBanner({ view, triage, question }: VerdictBannerProps) {
  const { verdict, summary, brokers, suggestions } = triage;
  const tone = VERDICT_TONES[verdict];
  const { fill, border, text } = TONES[tone];
  const { client, user, topic, group } = question;
  const asked = [
    ...(client || user ? [named.client({ clientId: client ?? null, user: user ?? null })] : []),
    ...(group ? [named.group(group)] : []),
    ...(topic ? [named.topic(topic)] : []),
  ];
  const whole = `${view.role === 'member' ? `${describeTeams(view.teams)} in ` : ''}cluster “${view.cluster.name}”`;
  const about = asked.length > 0 ? joined(asked, ', ') : whole;
  const where = brokers?.length ? say`, on ${named.brokers(brokers)}` : '';
  return (
    <section
      aria-label="Verdict"
      data-verdict={verdict}
      className={`space-y-2 rounded-lg border p-4 sm:px-5 ${fill} ${border}`}
    >
      <h1 className={`flex items-center gap-2 text-2xl font-semibold tracking-tight ${text}`}>
        <ToneIcon tone={tone} className="size-6" />
        {triage.headline}
      </h1>
      <p className="max-w-5xl text-base leading-snug wrap-anywhere sm:text-[17px]">
        <Prose>{summary}</Prose>
      </p>
      {suggestions.length > 0 && (
        <p className="flex flex-wrap items-center gap-2 wrap-anywhere">
          Did you mean
          {suggestions.map((suggestion, index) => (
            <Link key={index} href={view.links.triage({ ...question, ...suggestion })}>
              {shortenWords(describeQuestion(suggestion))}
            </Link>
          ))}
        </p>
      )}
      <p className="text-muted text-xs wrap-anywhere">
        <Prose>{say`For ${about}${where}`}</Prose> · <TimeSpan range={view.range} />
      </p>
    </section>
  );
}
