// What a label's value says about a broker: its host, or a number that may be its id.
import { isIP } from 'node:net';
import type { BrokerAddress } from '@/lib/model/admin-snapshot';

const MAX_NODE_ID = 2 ** 31 - 1;
/** An address as in `ip-10-0-1-23`, a Deployment's pod as in `kafka-7d9f8c6b5-xkz45`, or a container's id. */
const ENDS_BY_CHANCE = /\d+(-\d+){3}|-[^\Waeiouy_]{8,10}-[^\Waeiouy_]{5}$|^[\da-f]{12,}$/;
const ENDS_IN_NUMBER = /^(.*\D|)(\d+)$/;

/** Without any scheme, port and path. */
export const hostIn = (value: string): string =>
  value
    .replace(/^\w+:\/\/([^/]*).*/, '$1')
    .replace(/^\[(.*)\](:\d+)?$|^([^:]*):\d+$/, '$1$3')
    .replace(/\.$/, '');

export interface Numbered {
  id: number;
  /** What stands before the number, and after it. */
  stem: string;
  rest: string;
}

/** The number that ends a value, or the first part of a host name. A port or an address is none. */
export function numberIn(value: string): Numbered | null {
  const host = hostIn(value);
  if (isIP(host) || ENDS_BY_CHANCE.test(host)) return null;
  const [first = ''] = host.split('.');
  const [, stem, digits] = ENDS_IN_NUMBER.exec(first) ?? /^(.*\.)(\d+)$/.exec(host) ?? [];
  if (stem === undefined || !digits || Number(digits) > MAX_NODE_ID) return null;
  const start = value.indexOf(stem + digits);
  return {
    id: Number(digits),
    stem: value.slice(0, start + stem.length),
    rest: value.slice(start + stem.length + digits.length),
  };
}

/** The one broker that Kafka advertises under this host, or under a longer or shorter form of it. */
export function brokerAtHost(value: string, brokers: readonly BrokerAddress[]): number | null {
  const host = hostIn(value).toLowerCase();
  const isPartOf = (short: string, long: string) => !isIP(long) && long.startsWith(`${short}.`);
  const hosts = brokers.map(({ id, host }) => ({ id, name: host.toLowerCase() }));
  const same = hosts.filter(({ name }) => name === host);
  const [only, another] =
    same.length > 0
      ? same
      : hosts.filter(({ name }) => isPartOf(host, name) || isPartOf(name, host));
  return host && only && !another ? only.id : null;
}
