import { CommandBlock } from '@/app/_components/command-block';
import { EmptyState } from '@/app/_components/empty-state';
import { Link } from '@/app/_components/link';
import { NoneOfTheTeams } from '@/app/_components/none-of-the-teams';
import { Notice } from '@/app/_components/notice';
import { Prose } from '@/app/_components/prose';
import type { ClusterView } from '@/app/_data/cluster-view';
import { loadClientsGap } from '@/lib/queries/cluster';

/** Says why the list is empty or incomplete, and how to fill it. */
export async function ClientVisibility({ view, isEmpty }: { view: ClusterView; isEmpty: boolean }) {
  const gap = await loadClientsGap(view);
  const setup = <Link href={view.links.setup()}>Setup</Link>;
  if (!isEmpty) {
    return (
      gap && (
        <Notice tone="unknown" title="Some clients may be missing.">
          <Prose>{gap.detail}</Prose> See {setup}.
        </Notice>
      )
    );
  }
  return (
    <EmptyState title="No clients are visible in this range">
      {view.role === 'member' && (
        <p>
          <NoneOfTheTeams teams={view.teams} kind="client" />
        </p>
      )}
      <p>
        <Prose>
          {gap?.detail ??
            'Kafka reports a client only while it is active and a quota of that type exists. Try a longer range.'}
        </Prose>
      </p>
      {gap?.fixes.map(({ text, snippet }, index) => (
        <div key={index} className="text-ink space-y-1.5 text-left">
          <p>{text}</p>
          {snippet && <CommandBlock text={snippet} />}
        </div>
      ))}
      {view.role !== 'member' && <p>{setup} shows all that was reached and what is missing.</p>}
    </EmptyState>
  );
}
