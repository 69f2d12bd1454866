import type { Named } from '@/app/_lib/links';
import { shortName } from '@/app/_lib/short-name';
import { partitionName } from '@/lib/model/admin-snapshot';
import type { Subject } from '@/lib/model/finding';
import type { ClientIdentity } from '@/lib/model/quota';
import { isWithheld, withheldAs } from '@/lib/model/withheld';
import { visibleName } from '@/lib/text/visible-name';
import { brokerColor } from './chart/colors';
import { LinkToName } from './link-scope';
import { Owner } from './owner';

/** Keeps a name's own spaces, and stops its writing direction from leaking into the sentence. */
export function Name({ children: name }: { children: string }) {
  const [shown, whole] = [shortName(name), visibleName(name)];
  return (
    <bdi title={shown === whole ? undefined : whole} className="wrap-anywhere whitespace-pre-wrap">
      {name.trim() ? shown : `“${shown}”`}
    </bdi>
  );
}

/** A team's view has a stand-in for someone else's name, which must not pass for one. */
const NameOf = ({ kind, name }: Named) =>
  isWithheld(name) ? <i>{withheldAs(kind, name)}</i> : <Name>{name}</Name>;

export const NameLink = ({ kind, name }: { kind: 'user' | 'topic' | 'group'; name: string }) => (
  <span>
    <LinkToName kind={kind} name={name}>
      <NameOf kind={kind} name={name} />
    </LinkToName>
    <Owner of={{ kind, name }} />
  </span>
);

export function BrokerLink({ id, short = false }: { id: number; short?: boolean }) {
  return (
    <LinkToName kind="broker" name={String(id)} className="link whitespace-nowrap">
      <span
        aria-hidden
        className="mr-1.5 inline-block size-2 rounded-full"
        style={{ background: brokerColor(id) }}
      />
      <span className={short ? 'sr-only' : undefined}>Broker </span>
      {id}
    </LinkToName>
  );
}

/** With `noun`, only its number follows, for a place where the topic is known. */
export function PartitionLink({
  noun,
  ...partition
}: {
  topic: string;
  partition: number;
  noun?: string;
}) {
  const name = partitionName(partition);
  const { topic } = partition;
  const whole = isWithheld(topic) ? <NameOf kind="partition" name={topic} /> : <Name>{name}</Name>;
  return (
    <span>
      <LinkToName kind="partition" name={name}>
        {noun ? `${noun} ${partition.partition}` : whole}
      </LinkToName>
      {!noun && <Owner of={{ kind: 'partition', name }} />}
    </span>
  );
}

export function IdentityName({
  identity: { clientId, user },
}: {
  identity: Partial<ClientIdentity>;
}) {
  if (clientId) return <NameOf kind="client" name={clientId} />;
  if (user && isWithheld(user)) return <NameOf kind="user" name={user} />;
  return user ? (
    <>
      user <Name>{user}</Name>
    </>
  ) : (
    <i>empty client id</i>
  );
}

export const namedClient = ({ clientId, user }: Partial<ClientIdentity>): Named =>
  clientId == null && user
    ? { kind: 'user', name: user }
    : { kind: 'client', name: clientId ?? '', user };

export const ClientLink = ({ identity }: { identity: Partial<ClientIdentity> }) => (
  <span>
    <LinkToName {...namedClient(identity)}>
      <IdentityName identity={identity} />
    </LinkToName>
    <Owner of={namedClient(identity)} />
  </span>
);

export function SubjectLinks({ subject }: { subject: Subject }) {
  const { broker, clientId, user, topic, partition, group } = subject;
  return (
    <>
      {group !== undefined && <NameLink kind="group" name={group} />}
      {(clientId !== undefined || user !== undefined) && (
        <ClientLink identity={{ clientId, user }} />
      )}
      {broker !== undefined && <BrokerLink id={broker} />}
      {topic !== undefined && <NameLink kind="topic" name={topic} />}
      {topic !== undefined && partition !== undefined && (
        <PartitionLink topic={topic} partition={partition} noun="partition" />
      )}
    </>
  );
}
