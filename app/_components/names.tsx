import type { ClusterLinks } from '@/app/_lib/links';
import { shortName } from '@/app/_lib/mentions';
import type { Subject } from '@/lib/model/finding';
import type { ClientIdentity } from '@/lib/model/quota';
import { brokerColor } from './chart/colors';
import { Link } from './link';

/** Keeps a name's own spaces, and stops its writing direction from leaking into the sentence. */
export function Name({ children: name }: { children: string }) {
  const shown = shortName(name);
  return (
    <bdi title={shown === name ? undefined : name} className="wrap-anywhere whitespace-pre-wrap">
      {name.trim() ? shown : `“${shown}”`}
    </bdi>
  );
}

export function BrokerLink({
  links,
  id,
  short = false,
}: {
  links: ClusterLinks;
  id: number;
  short?: boolean;
}) {
  return (
    <Link href={links.broker(id)} className="link whitespace-nowrap">
      <span
        aria-hidden
        className="mr-1.5 inline-block size-2 rounded-full"
        style={{ background: brokerColor(id) }}
      />
      <span className={short ? 'sr-only' : undefined}>Broker </span>
      {id}
    </Link>
  );
}

export function IdentityName({
  identity: { clientId, user },
}: {
  identity: Partial<ClientIdentity>;
}) {
  if (clientId) return <Name>{clientId}</Name>;
  return user ? (
    <>
      user <Name>{user}</Name>
    </>
  ) : (
    <i>empty client id</i>
  );
}

export function ClientLink({
  links,
  identity,
}: {
  links: ClusterLinks;
  identity: Partial<ClientIdentity>;
}) {
  return (
    <Link href={links.client(identity)}>
      <IdentityName identity={identity} />
    </Link>
  );
}

export const TopicLink = ({ links, topic }: { links: ClusterLinks; topic: string }) => (
  <Link href={links.topic(topic)}>
    <Name>{topic}</Name>
  </Link>
);

export function SubjectLinks({ links, subject }: { links: ClusterLinks; subject: Subject }) {
  const { broker, clientId, user, topic, partition } = subject;
  return (
    <>
      {(clientId !== undefined || user !== undefined) && (
        <ClientLink links={links} identity={{ clientId, user }} />
      )}
      {broker !== undefined && <BrokerLink links={links} id={broker} />}
      {topic !== undefined && <TopicLink links={links} topic={topic} />}
      {topic !== undefined && partition !== undefined && (
        <Link href={links.isr({ topic, partition })}>partition {partition}</Link>
      )}
    </>
  );
}
