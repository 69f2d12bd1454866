import type { ReactNode } from 'react';
import { shortName } from '@/app/_lib/short-name';
import { ONLY_OWN_NAMES } from '@/lib/answer/caveats';
import type { ClientIdentity } from '@/lib/model/quota';
import { checkClient, type UnseenName } from '@/lib/queries/names';
import type { ClusterScope } from '@/lib/queries/scope';
import { named } from '@/lib/text/named';
import { list, say } from '@/lib/text/words';
import { Notice } from './notice';
import { Prose } from './prose';
import { ForMembers } from './shell/role-scope';

/** The children say why a name that is spelt right may still be missing. */
export function NotSeen({ unseen, children }: { unseen: UnseenName; children?: ReactNode }) {
  const { kind, name, similar } = unseen;
  const offers = similar.map((each) =>
    kind === 'client' ? named.client({ clientId: each }) : named[kind](each),
  );
  return (
    <Notice tone="unknown" title={`No ${kind} named “${shortName(name)}” was seen in this range.`}>
      {offers.length > 0 && (
        <Prose>{say`Did you mean ${list(offers, offers.length, 'or')}? `}</Prose>
      )}
      <ForMembers>{ONLY_OWN_NAMES} </ForMembers>
      {children}
    </Notice>
  );
}

const WHY_UNSEEN = {
  client:
    'Kafka reports a client only while a quota of some kind exists, and a user quota hides the client ids under it.',
  user: 'Kafka reports a user only where a quota counts by user.',
};

export async function ClientNotSeen({
  view,
  client,
}: {
  view: ClusterScope;
  client: Partial<ClientIdentity>;
}) {
  return (await checkClient(view, client)).map((unseen) => (
    <NotSeen key={unseen.kind} unseen={unseen}>
      {unseen.kind === 'user' ? WHY_UNSEEN.user : WHY_UNSEEN.client}
    </NotSeen>
  ));
}
