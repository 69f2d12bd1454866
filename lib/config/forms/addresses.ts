import { isIP, isIPv6 } from 'node:net';
import type { MetricsTarget } from '@/lib/model/cluster-settings';
import { quoted, Refusal } from './form';

const KAFKA_PORT = '9092';
const MAX_NODE_ID = 2 ** 31 - 1;

/** Splits at commas and spaces, but not at the spaces around a `=` or `:`. */
function words(text: string): string[] {
  const found = text
    .replace(/\s+/g, ' ')
    .replace(/ ?= ?/g, '=')
    .replace(/ ?: (?=\d+(?:[, ]|$))/g, ':')
    .split(/[, ]+/)
    .filter(Boolean);
  if (found.length === 0) throw new Refusal('This is empty.');
  return found;
}

interface BootstrapAddress {
  address: string;
  /** What its listener prefix, such as `SASL_SSL://`, says. */
  tls: boolean;
  sasl: boolean;
}

function bootstrapAddress(word: string): BootstrapAddress {
  const [, prefix = '', rest = ''] = /^(?:([\w+-]+):\/\/)?(.*?)\/?$/s.exec(word) ?? [];
  if (/^https?$/i.test(prefix)) {
    throw new Refusal(`${quoted(word)} is a web address. Give a Kafka listener, as host:port.`);
  }
  if (isIPv6(rest))
    throw new Refusal(`Put the IPv6 host of ${quoted(word)} in brackets: [::1]:9092.`);
  const [, host, port = KAFKA_PORT] = /^(\[[\w:.%]+\]|[\w.-]+)(?::(\d+))?$/.exec(rest) ?? [];
  if (!host || /^\d+$/.test(host) || (host.startsWith('[') && !isIPv6(host.slice(1, -1)))) {
    throw new Refusal(`${quoted(word)} is not host:port, such as kafka-1:9092.`);
  }
  if (Number(port) < 1 || Number(port) > 65_535) {
    throw new Refusal(`The port of ${quoted(word)} must be between 1 and 65535.`);
  }
  return {
    address: `${host}:${Number(port)}`,
    tls: /^(SASL_)?SSL$/i.test(prefix),
    sasl: /^SASL_(SSL|PLAINTEXT)$/i.test(prefix),
  };
}

export const parseBootstrap = (text: string) => words(text).map(bootstrapAddress);

function metricsUrl(text: string): string {
  const [, scheme = 'http', authority = '', path = '', query = ''] =
    /^(?:([a-z][\w+.:-]*):\/\/)?([^/?#]*)([^?#]*)(\?[^#]*)?/is.exec(text) ?? [];
  if (!/^https?$/i.test(scheme)) {
    throw new Refusal(
      `${quoted(text)} is not an HTTP address. Give that of the JMX exporter or Jolokia, such as http://kafka-1:7071/metrics.`,
    );
  }
  const url = `${scheme.toLowerCase()}://${authority}${path.replace(/^\/?$/, '/metrics')}${query}`;
  const filled = url.replaceAll('{host}', 'host').replaceAll('{id}', '1');
  if (/\{\w*\}/.test(filled)) {
    throw new Refusal(
      `${quoted(text)} has an unknown placeholder. There are two: {host} and {id}.`,
    );
  }
  // In `user:12/34@host` the login would pass for a host, and the rest be shown as its path.
  const endsLoginEarly = text.split('@').length > authority.split('@').length;
  if (!authority || endsLoginEarly || !URL.canParse(filled)) {
    throw new Refusal(`${quoted(text)} is not a URL or host:port.`);
  }
  return url.replace(/\/jolokia\/(?=\?|$)/, '/jolokia');
}

function metricsTarget(word: string): MetricsTarget {
  const [, id, rest = ''] = /^(?:([\w.-]*)=)?(.*)$/s.exec(word) ?? [];
  if (id !== undefined && (!/^\d+$/.test(id) || Number(id) > MAX_NODE_ID)) {
    throw new Refusal(`What stands before the = in ${quoted(word)} must be the node's numeric id.`);
  }
  const url = metricsUrl(rest);
  if (id !== undefined) {
    if (url.includes('{host}')) {
      throw new Refusal(
        `${quoted(word)} has both an id and {host}. Drop the id, or name the host.`,
      );
    }
    return { nodeId: Number(id), url: url.replaceAll('{id}', String(Number(id))) };
  }
  if (!/\{(host|id)\}/.test(url)) {
    throw new Refusal(
      `${quoted(word)} does not say which broker it belongs to. Put the broker's id first, as in 1=http://kafka-1:7071/metrics, or write {host} for every broker's host.`,
    );
  }
  return { nodeId: null, url };
}

export function parseMetrics(text: string): MetricsTarget[] {
  try {
    return words(text).map(metricsTarget);
  } catch (error) {
    // A password that holds a comma was split, and the message might quote a piece of it.
    if (!text.includes('@')) throw error;
    throw new Refusal(
      `${quoted(text)} is not ID=URL or a URL with {host}. URL-encode the password, or give it under metricsAuth.`,
    );
  }
}

/** The scheme may be left out. */
export function parseWebAddress(text: string, usualScheme: 'http' | 'https' = 'http'): URL {
  const address = text.includes('://') ? text : `${usualScheme}://${text}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return new URL(address);
  throw new Refusal(`${quoted(text)} is not an HTTP address.`);
}

export function parseHost(value: string): string {
  const host = value.replace(/^\[(.*)\]$/, '$1');
  if (isIP(host) || /^[\w.-]+$/.test(host)) return host;
  throw new Refusal(`${quoted(value)} is not an address or host name. Give the port by itself.`);
}

export const isEveryAddress = (host: string): boolean => host === '0.0.0.0' || host === '::';

export const httpOrigin = (host: string, port: number): string =>
  `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
