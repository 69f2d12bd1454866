import type { PartitionId } from '@/lib/model/admin-snapshot';
import type { ClientIdentity, QuotaEntity } from '@/lib/model/quota';
import type { NodeRole } from '@/lib/model/scrape';
import { formatCount } from '@/lib/model/units';
import { isWithheld, withheldAs } from '@/lib/model/withheld';
import type { Reference, Words } from '@/lib/model/words';
import { joined, list, say } from './words';

type Noun = 'user' | 'topic' | 'group';

const refer = (reference: Reference): Words => ({ parts: [reference] });

const quoted = (reference: Reference) => say`“${refer(reference)}”`;

const several = (noun: string, items: Words[], most?: number, count = items.length) =>
  say`${noun}${count === 1 ? '' : 's'} ${list(items, most, 'and', count)}`;

/** Names that a team's view withholds are counted, as in `topic “a” and 2 more`. */
function ofSome<Item>(
  noun: string,
  items: readonly Item[],
  {
    nameOf,
    show,
    most,
    count = items.length,
  }: { nameOf: (item: Item) => string; show: (item: Item) => Words; most?: number; count?: number },
): Words {
  const shown = items.filter((item) => !isWithheld(nameOf(item)));
  const [first] = items;
  if (first === undefined || shown.length > 0) return several(noun, shown.map(show), most, count);
  return count === 1 ? withheldAs(noun, nameOf(first)) : formatCount(count, noun);
}

const many = (kind: Noun) => (names: readonly string[], most?: number, count?: number) =>
  ofSome(kind, names, {
    nameOf: (name) => name,
    show: (name) => quoted({ kind, name }),
    most,
    count,
  });

const one = (kind: Noun) => (name: string) => many(kind)([name]);

const clientOf = (name: string, user: string | null) =>
  isWithheld(name)
    ? withheldAs('client', name)
    : say`client ${quoted({ kind: 'client', name, user })}`;

const broker = (id: number): Words => refer({ kind: 'broker', id, noun: 'broker' });

function brokers(ids: readonly number[]): Words {
  const [only] = ids;
  if (only !== undefined && ids.length === 1) return broker(only);
  return say`brokers ${list(ids.map((id) => refer({ kind: 'broker', id })))}`;
}

/** A broker or a controller, which has no page. */
const node = (role: NodeRole, id: number): Words =>
  role === 'broker' ? broker(id) : `${role} ${id}`;

const partitions = (ids: readonly PartitionId[], count = ids.length): Words =>
  ofSome('partition', ids, {
    nameOf: ({ topic }) => topic,
    show: ({ topic, partition }) => refer({ kind: 'partition', topic, partition }),
    count,
  });

function client({ user, clientId }: Partial<ClientIdentity>): Words {
  if (!clientId) return user ? one('user')(user) : 'the client with an empty id';
  return user && !isWithheld(user)
    ? say`${clientOf(clientId, user)} of ${one('user')(user)}`
    : clientOf(clientId, null);
}

function entity({ user, clientId, ip }: QuotaEntity): Words {
  const part = (noun: string, name: string | null | undefined, of: (name: string) => Words) =>
    name === undefined ? [] : [name === null ? `default ${noun}` : of(name)];
  return joined(
    [
      ...part('user', user, one('user')),
      ...part('client', clientId, (name) => clientOf(name, user ?? null)),
      ...part('IP', ip, (address) => `IP “${address}”`),
    ],
    ' + ',
  );
}

/** Names with their nouns, such as `topics “a”, “b” and 4 more`. Pages make links of them. */
export const named = {
  broker,
  brokers,
  node,
  /** Whoever the broker counts under these tags, such as `client “web” of user “ann”`. */
  client,
  /** Such as `user “ann” + default client`. Real names are always in quotes, and defaults never. */
  entity,
  user: one('user'),
  topic: one('topic'),
  topics: many('topic'),
  group: one('group'),
  groups: many('group'),
  partition: (id: PartitionId): Words => partitions([id]),
  /** `ids` may be only the first five of `count`. */
  partitions,
};
