import { MBEANS, type Metric } from '@/lib/model/mbeans';
import type { TagName } from '@/lib/model/signal-row';
import { REQUEST_TYPES } from '@/lib/model/requests';
import type { Tags } from '@/lib/model/scrape';

/** An MBean's keys or a series' labels, under their `plainKey`. */
export type Keys = ReadonlyMap<string, string>;

const COMMON_KEYS = new Map([
  ['user', 'user'],
  ...['client-id', 'client_id', 'clientId'].map((key) => [key, 'clientid'] as const),
]);

/** Rule sets spell one key as `client-id`, `client_id`, `clientId` or `clientid`. */
export const plainKey = (key: string): string =>
  COMMON_KEYS.get(key) ?? key.toLowerCase().replace(/[-_]/g, '');

/** Without any other of its tags, a series cannot be told from a total or from another bean. */
const OPTIONAL_TAGS: TagName[] = ['user', 'clientId', 'topic', 'version'];

const COLLECTOR_KEYS = ['gc', 'name', 'jvmgcname', 'jvm.gc.name'];

function jmxUnquote(value: string): string {
  if (value.length < 2 || !value.startsWith('"') || !value.endsWith('"')) return value;
  return value.slice(1, -1).replace(/\\(.)/gs, (_, char: string) => (char === 'n' ? '\n' : char));
}

function decodeUser(user: string): string {
  try {
    return decodeURIComponent(user);
  } catch {
    // A quota plugin may set tags that Kafka did not encode.
    return user;
  }
}

/** Of the requests whose times are read. */
export const isTimedRequest = (request: string | undefined): boolean =>
  REQUEST_TYPES.some((type) => type === request);

const isAboutTopics = (metric: Metric) =>
  MBEANS[metric].tags.includes('topic') || MBEANS[metric].objectName.includes(',topic=');

/** Null if these keys belong to a bean that the metric does not cover. */
export function tagsOf(metric: Metric, keys: Keys, fixed: Tags, quoted = true): Tags | null {
  // A topic's meter has the same name as the broker's total.
  if (keys.get('topic') && !isAboutTopics(metric)) return null;
  const tags: Tags = {};
  for (const tag of MBEANS[metric].tags) {
    const raw =
      tag === 'collector'
        ? COLLECTOR_KEYS.map((key) => keys.get(key)).find(Boolean)
        : keys.get(plainKey(tag));
    const value = fixed[tag] ?? (quoted && raw ? jmxUnquote(raw) : raw);
    if (value) tags[tag] = tag === 'user' ? decodeUser(value) : value;
    else if (!OPTIONAL_TAGS.includes(tag)) return null;
  }
  if (tags.phase && !isTimedRequest(tags.request)) return null;
  return tags;
}
