import type { QuotaEntity } from '@/lib/model/quota';
import { kafkaTool } from '@/lib/text/kafka-command';
import { shellQuote } from '@/lib/text/shell-quote';

const ENTITY_TYPES = [
  ['user', 'users'],
  ['clientId', 'clients'],
  ['ip', 'ips'],
] as const;

const PLAIN_DIGITS = new Intl.NumberFormat('en-US', {
  useGrouping: false,
  maximumFractionDigits: 20,
});

export const plainNumber = (value: number): string => PLAIN_DIGITS.format(value);

/** Limits by quota key. Null removes one. */
export type Limits = Record<string, number | null>;

/**
 * kafka-configs.sh reads an empty name as the default entity, and a terminal acts on a pasted
 * control character even inside quotes. No argument can hold a NUL or a lone surrogate.
 */
export const canBePasted = (name: string | null | undefined) =>
  typeof name !== 'string' || /^[^\p{Cc}\p{Cs}]+$/u.test(name);

/** Null for an entity whose name cannot be passed safely. */
export function kafkaConfigs(
  bootstrap: string | null,
  entity: QuotaEntity,
  limits: Limits,
): string | null {
  if (!ENTITY_TYPES.every(([part]) => canBePasted(entity[part]))) return null;
  const target = ENTITY_TYPES.flatMap(([part, type]) => {
    const name = entity[part];
    if (name === undefined) return [];
    return `--entity-type ${type} ${name === null ? '--entity-default' : `--entity-name ${shellQuote(name)}`}`;
  });
  const entries = Object.entries(limits);
  const added = entries.flatMap(([key, to]) => (to === null ? [] : `${key}=${plainNumber(to)}`));
  const deleted = entries.flatMap(([key, to]) => (to === null ? key : []));
  const option = (name: string, items: string[]) =>
    items.length > 0 ? [`${name} ${shellQuote(items.join(','))}`] : [];
  return [
    `${kafkaTool('kafka-configs', bootstrap)} --alter`,
    ...target,
    ...option('--add-config', added),
    ...option('--delete-config', deleted),
  ].join(' ');
}
