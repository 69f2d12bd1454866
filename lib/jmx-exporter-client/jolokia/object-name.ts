import { type Keys, plainKey } from '../tags';

const KEY = /([^=,:]+)=("(?:[^"\\]|\\.)*"|[^,]*)/gs;

/** The keys of a JMX object name, in whatever order they stand. Values keep their quotes. */
export function keysOf(objectName: string): Keys {
  const pairs = objectName.slice(objectName.indexOf(':') + 1).matchAll(KEY);
  return new Map([...pairs].map(([, key = '', value = '']) => [plainKey(key), value]));
}
