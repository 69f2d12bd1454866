import type { Mark, MarkKind } from '@/lib/model/samples';
import type { Part, Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { plainText } from '@/lib/text/plain-text';
import { holdsWithheld } from '@/lib/model/withheld';
import type { Names } from './names';

const PAIR = /(client “)([^“]*?)(” of user “)([^“]*?)”|(user “)([^“]*?)(” \+ client “)([^“]*?)”/gi;
const NAMED = /\b(client|user|topic|group|transaction)s? “.*?”(?:(?:,| and) “.*?”)*/gis;
const PARTITION = /(?<![\w.“-])([\w.-]+)(-\d+)(?![\w”-])/g;

function shownAs(noun: string, name: string, names: Names): string {
  if (holdsWithheld(name)) return name;
  if (noun === 'topic' || noun === 'group') return names[noun](name);
  return noun === 'user' ? names.client({ user: name }).user : names.clientId(name);
}

/** For sentences that were stored whole, as the first release did. Their names stand in quotes. */
function inText(text: string, names: Names): string {
  const pairsDone = text.replace(PAIR, (_, ...found: (string | undefined)[]) => {
    const [lead, id, of, user, userLead, userFirst, plus, idSecond] = found;
    const shown = names.client({ user: user ?? userFirst, clientId: id ?? idSecond });
    return lead
      ? `${lead}${shown.clientId}${of}${shown.user}”`
      : `${userLead}${shown.user}${plus}${shown.clientId}”`;
  });
  return pairsDone.replace(NAMED, (list, noun: string) =>
    list.replace(/“(.*?)”/gs, (_, name: string) => `“${shownAs(noun.toLowerCase(), name, names)}”`),
  );
}

function inPart(part: Part, names: Names): Part {
  if (typeof part === 'string') return inText(part, names);
  switch (part.kind) {
    case 'client': {
      const { clientId, user } = names.client({ clientId: part.name, user: part.user });
      return { ...part, name: clientId, user };
    }
    case 'user':
    case 'topic':
    case 'group':
      return { ...part, name: shownAs(part.kind, part.name, names) };
    case 'partition':
      return { ...part, topic: names.topic(part.topic) };
    default:
      return part;
  }
}

export const withheldWords = (words: Words, names: Names): Words =>
  typeof words === 'string'
    ? inText(words, names)
    : { parts: words.parts.map((part) => inPart(part, names)) };

const LIST = /\b(topic|group)s? (“[^”]*”(?:(?:,| and) “[^”]*”)*)(?: and ([\d,]+) more)?/g;

/** Words that were made before their names were withheld. This counts the stand-ins, as `named` would have. */
export function reworded(words: Words): Words {
  const text = plainText(words);
  if (!holdsWithheld(text)) return words;
  return text.replace(LIST, (_, noun: 'topic' | 'group', quoted: string, more: string = '0') => {
    const listed = [...quoted.matchAll(/“([^”]*)”/g)].map(([, name = '']) => name);
    const count = listed.length + Number(more.replaceAll(',', ''));
    return plainText(named[`${noun}s`](listed, listed.length, count));
  });
}

/** A finding's finished sentence also names partitions, which have no quotes. */
export function withheldSentence(words: Words, names: Names): Words {
  const shown = withheldWords(words, names);
  if (typeof shown !== 'string') return shown;
  return shown.replace(/“.*?”|[^“]+/gs, (piece) =>
    piece.startsWith('“')
      ? piece
      : piece.replace(PARTITION, (_, topic: string, id: string) => names.topic(topic) + id),
  );
}

/** Those whose words Brakelight makes. Any other kind may be free text, and is left out. */
const WORDED_MARKS: MarkKind[] = [
  'quota-changed',
  'config-changed',
  'leaders-moved',
  'broker-restarted',
  'broker-left',
  'broker-joined',
  'partitions-added',
  'reassignment',
  'dialect-changed',
];

/** Changes to the brokers, and to what is the team's. A reassignment loads the brokers, whatever it moves. */
export const marksFor = (marks: Mark[], names: Names): Mark[] =>
  marks.flatMap((mark) => {
    const { kind, topic } = mark;
    if (!WORDED_MARKS.includes(kind) || (topic !== undefined && !names.ownsTopic(topic))) return [];
    const summary = withheldWords(mark.summary, names);
    const quoted = plainText(summary).match(/“.*?”/gs) ?? [];
    const isOthers =
      kind === 'quota-changed'
        ? quoted.some(holdsWithheld)
        : kind !== 'reassignment' && quoted.length > 0 && quoted.every(holdsWithheld);
    return isOthers ? [] : { ...mark, summary: reworded(summary) };
  });
