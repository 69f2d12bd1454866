import type { QuotaEntity } from '@/lib/model/quota';
import { plainNumber, type Limits } from './shell';

const ENTITY_TYPES = [
  ['user', 'user'],
  ['clientId', 'client-id'],
  ['ip', 'ip'],
] as const;

const partsOf = (entity: QuotaEntity) =>
  ENTITY_TYPES.flatMap(([part, type]) => {
    const name = entity[part];
    return name === undefined ? [] : { type, name };
  });

/** Null where the `kafka_quota` resource of the provider Mongey/kafka can name this entity. */
export function whyNoResource(entity: QuotaEntity): string | null {
  const [only, another] = partsOf(entity);
  if (!only || another) return 'A kafka_quota resource names a user or a client id, never both.';
  if (only.name === '') return 'A kafka_quota resource reads an empty name as the default.';
  if (/\p{Cs}/u.test(only.name ?? '')) return 'Terraform has no way to write this name.';
  return only.name !== null && only.name !== only.name.normalize('NFC')
    ? 'Terraform would change this name, as it composes the accents in every string.'
    : null;
}

const codeOf = (character: string) => character.codePointAt(0) ?? 0;

function byCode(character: string): string {
  const code = codeOf(character).toString(16);
  return code.length > 4 ? `\\U${code.padStart(8, '0')}` : `\\u${code.padStart(4, '0')}`;
}

function hclString(text: string): string {
  const escaped = text
    .replace(/["\\]/g, '\\$&')
    .replace(/[\p{C}\p{Zl}\p{Zp}]/gu, byCode)
    // Doubling the sign that opens a template goes wrong where another stands before it.
    .replace(/[$%]+(?=\{)/g, (signs) =>
      signs.length === 1 ? signs + signs : Array.from(signs, byCode).join(''),
    );
  return `"${escaped}"`;
}

/** The same entity always gets the same address, and no two get one. */
export function resourceName(entity: QuotaEntity): string {
  return partsOf(entity)
    .map(({ type, name }) => {
      const prefix = type.replace('-', '_');
      if (name === null) return `default_${prefix}`;
      // An underscore only ever opens or closes a character's code.
      return `${prefix}_${name.replace(/[^A-Za-z0-9-]/gu, (other) => `_${codeOf(other).toString(16)}_`)}`;
    })
    .join('_');
}

/** `limits` must be all of the entity's: the provider removes those that its resource leaves out. */
export function quotaResource(entity: QuotaEntity, limits: Limits): string {
  const [{ type, name } = { type: '', name: null }] = partsOf(entity);
  const kept = Object.entries(limits)
    .flatMap(([key, value]) => (value === null ? [] : { key: hclString(key), value }))
    .sort((a, b) => a.key.localeCompare(b.key));
  if (kept.length === 0)
    return `# Remove the resource kafka_quota.${resourceName(entity)}, or your own for this entity.`;
  const width = Math.max(...kept.map(({ key }) => key.length));
  return [
    `resource "kafka_quota" "${resourceName(entity)}" {`,
    ...(name === null ? [] : [`  entity_name = ${hclString(name)}`]),
    `  entity_type = "${type}"`,
    '  config = {',
    ...kept.map(({ key, value }) => `    ${key.padEnd(width)} = ${plainNumber(value)}`),
    '  }',
    '}',
  ].join('\n');
}
