import { type Keys, plainKey } from '../tags';

const LABEL = /[ \t]*([a-zA-Z_]\w*)[ \t]*=[ \t]*"([^"\\]*(?:\\.[^"\\]*)*)"[ \t]*(?:,|(?=\}))/sy;
const OPENING_BRACE = /^[ \t]*\{/;
const CLOSING_BRACE = /[ \t]*\}$/y;
const CLIENT_ID_KEY = ', client-id=';

/** Reads `{a="1",b="2"}`. Null if the text is not a label set. */
export function parseLabels(text: string): Map<string, string> | null {
  const labels = new Map<string, string>();
  if (text === '') return labels;
  let at = (LABEL.lastIndex = OPENING_BRACE.exec(text)?.[0].length ?? 0);
  if (at === 0) return null;
  for (let found = LABEL.exec(text); found; found = LABEL.exec(text)) {
    const [, key = '', value = ''] = found;
    labels.set(plainKey(key), value.includes('\\') ? unescape(value) : value);
    at = LABEL.lastIndex;
  }
  CLOSING_BRACE.lastIndex = at;
  return CLOSING_BRACE.test(text) ? labels : null;
}

const unescape = (value: string) =>
  value.replace(/\\([\\"n])/g, (_, char: string) => (char === 'n' ? '\n' : char));

/**
 * A greedy rule leaves the bean's later keys inside one label, as in `Produce, version=9`.
 * Only a client id can itself hold a comma, and it is the last key of its bean.
 */
export function unfoldLabels(labels: Keys): Keys {
  const greedy = [...labels.keys()].filter(
    (key) =>
      !/^(client(id)?|objectname|logdirectory)$/.test(key) &&
      /, [\w-]+=|^(type|name|user|client-id|topic)=/.test(labels.get(key) ?? ''),
  );
  if (greedy.length === 0) return labels;
  const unfolded = new Map(labels);
  for (const key of greedy) {
    const value = (labels.get(key) ?? '').replace(/^(?=(type|name|user|client-id|topic)=)/, ', ');
    const [head = '', ...clientId] = value.split(CLIENT_ID_KEY);
    const [own = '', ...folded] = head.split(', ');
    if (own) unfolded.set(key, own);
    else unfolded.delete(key);
    for (const pair of folded) {
      const [foldedKey = '', foldedValue = ''] = pair.split('=');
      unfolded.set(plainKey(foldedKey), foldedValue);
    }
    if (clientId.length === 0) continue;
    const tail = labels.get('clientid');
    unfolded.set('clientid', [...clientId, ...(tail ? [tail] : [])].join(CLIENT_ID_KEY));
  }
  return unfolded;
}
