import { Prose } from '@/app/_components/prose';
import { TimeSpan } from '@/app/_components/time';
import { VerdictCard } from '@/app/_components/verdict-card';
import type { ClusterView } from '@/app/_data/cluster-view';
import { describeTeams } from '@/lib/model/teams';
import type { Answer } from '@/lib/model/triage';
import { named } from '@/lib/text/named';
import { joined, say } from '@/lib/text/words';
import { OtherNames } from './question-form';
import type { Asked } from './typed-name';

interface VerdictBannerProps {
  view: ClusterView;
  triage: Answer;
  asked: Asked;
}

export function VerdictBanner({ view, triage, asked }: VerdictBannerProps) {
  const { brokers, suggestions } = triage;
  const { client, user, topic, group } = asked.question;
  const names = [
    ...(client || user ? [named.client({ clientId: client ?? null, user: user ?? null })] : []),
    ...(group ? [named.group(group)] : []),
    ...(topic ? [named.topic(topic)] : []),
  ];
  const whole = `${view.role === 'member' ? `${describeTeams(view.teams)} in ` : ''}cluster “${view.cluster.name}”`;
  const about = names.length > 0 ? joined(names, ', ') : whole;
  const where = brokers?.length ? say`, on ${named.brokers(brokers)}` : '';
  return (
    <VerdictCard
      answer={triage}
      scope={
        <>
          <Prose>{say`For ${about}${where}`}</Prose> · <TimeSpan range={view.range} />
        </>
      }
    >
      <OtherNames query={view.query} asked={asked} suggestions={suggestions} />
    </VerdictCard>
  );
}
