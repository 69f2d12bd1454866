import type { NameKind } from '@/lib/model/words';
import { bareName, userNamedBy } from './pasted-name';
import { visibleName } from './visible-name';

export interface FoundName {
  kind: NameKind | 'partition';
  name: string;
  /** A broker's host. */
  detail: string | null;
}

/** How closely a name matches, best first. One that is spelt like the text beats one that the text describes. */
const [AS_TYPED, SAME, DESCRIBED, STARTS, HOLDS] = [0, 1, 2, 3, 4];
/** Up to this closeness, the text names the thing in full. */
export const WHOLE = DESCRIBED;

const PARTITION = /^(?:partition\s+)?(\S+?)(?:[-/:]|\s+(?:partition\s*)?)(\d+)$/;
const WITH_KIND = /^(client|user|topic|group|broker)(?:\s+|[-#]?(?=\d+$))(.+)$/;

const folded = (text: string) => visibleName(text).toLowerCase();

/** The name, in lower case, of the partition that a text such as `orders-1` or `orders 1` may mean. */
export function partitionMeantBy(text: string): string | undefined {
  const [, topic, partition] = PARTITION.exec(folded(bareName(text))) ?? [];
  return topic && `${topic}-${Number(partition)}`;
}

/** Null for a name that does not match the text at all. */
export function closenessTo(text: string): (found: FoundName) => number | null {
  const user = userNamedBy(text);
  const wanted = folded(user ?? bareName(text));
  const [, saidKind, saidName] = WITH_KIND.exec(wanted) ?? [];
  const partition = partitionMeantBy(text);

  return ({ kind, name, detail }) => {
    const own = folded(name);
    if (kind === 'partition') return own === partition ? DESCRIBED : null;
    if (name === text) return AS_TYPED;
    if (user !== undefined && kind !== 'user') return null;
    if (own === wanted) return SAME;
    if (kind === saidKind && own === saidName) return DESCRIBED;
    if (own.startsWith(wanted)) return STARTS;
    const searched = kind === 'broker' ? `broker ${name} ${folded(detail ?? '')}` : own;
    return searched.includes(wanted) ? HOLDS : null;
  };
}
