import { isPlainObject, mapValues, memoize } from 'es-toolkit';
import { z } from 'zod';
import { CAUSES } from '@/lib/causes/causes';
import { SENTENCES, type FindingKind, type Measurement, type Sentences } from '@/lib/model/finding';
import type { Names } from './names';
import { withheldSentence } from './words';

const TOPIC_FIELDS = ['topic', 'topics', 'otherTopics', 'flushingTopics', 'first'];
const GROUP_FIELDS = ['group', 'groups'];
/** Text that comes from the brokers' own set-up. A field that is in no list here is withheld. */
const OPEN_FIELDS = [
  ...['bootstrap', 'plugin', 'path', 'paths', 'listener', 'spared', 'protocol', 'ip'],
  ...['key', 'value', 'settings', 'of', 'traffic', 'request', 'error', 'state', 'whyUnknown'],
];
const SETTING = /^(-?[\d.]+|true|false|)$/;

/** The words that a cause's schema itself spells out. */
const fixedWordsOf = memoize((kind: FindingKind) => {
  const words = new Set<unknown>();
  z.toJSONSchema(CAUSES[kind].facts.schema, {
    unrepresentable: 'any',
    override: ({ jsonSchema }) =>
      [jsonSchema.const, ...(jsonSchema.enum ?? [])].forEach((word) => words.add(word)),
  });
  return words;
});

function withheldFacts(kind: FindingKind, facts: unknown, names: Names): unknown {
  function inField(value: unknown, field: string): unknown {
    if (Array.isArray(value)) return value.map((item) => inField(item, field));
    if (isPlainObject(value)) return mapValues(names.client(value), inField);
    if (typeof value !== 'string' || field === 'user' || field === 'clientId') return value;
    if (TOPIC_FIELDS.includes(field)) return names.topic(value);
    if (GROUP_FIELDS.includes(field)) return names.group(value);
    if (field === 'transactionalId') return names.clientId(value);
    const isOpen = OPEN_FIELDS.includes(field) || SETTING.test(value);
    return isOpen || fixedWordsOf(kind).has(value) ? value : names.withhold(field, value);
  }
  return inField(facts, '');
}

/** The same poll, with a stand-in for each name that is not the team's. */
export function withheldMeasurement(
  kind: FindingKind,
  poll: Measurement,
  names: Names,
): Measurement {
  if (poll.version !== SENTENCES) return { ...poll, facts: withheldFacts(kind, poll.facts, names) };
  const { summary, pastSummary } = poll.facts as Sentences;
  // Its evidence and commands hold names that nothing marks as such.
  const facts: Sentences = {
    summary: withheldSentence(summary, names),
    pastSummary: withheldSentence(pastSummary, names),
    evidence: [],
    advice: [],
  };
  return { ...poll, facts };
}
