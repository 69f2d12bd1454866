import { unescape } from 'node:querystring';
import { z } from 'zod';
import type { PrometheusSettings } from '@/lib/model/cluster-settings';
import { parseWebAddress } from '../forms/addresses';
import type { FileForms } from '../forms/file-forms';
import { checked, quoted, Refusal, text, textForm } from '../forms/form';
import { durationForm } from '../forms/quantities';
import { selectorForm } from '../forms/selector';
import { metricsAuthSection } from './metrics-auth';
import { tlsSection } from './tls';

/** What follows the prefix in an address copied from a browser or from another tool's settings. */
const PAGE = /\/(api\/v1(\/.*)?|vmui(\/.*)?|(classic\/)?graph|query|targets|alerts|rules)\/*$/;
const HEADER_NAME = /^[\w-]+$/;
const OWN_HEADERS = /^(host|content-\w+|accept-encoding|transfer-encoding|connection)$/i;

function parseUrl(address: string): URL {
  const url = parseWebAddress(address);
  // In `user:12/34@host` the login would pass for a host, and the rest be shown as its path.
  if (`${url.pathname}${url.hash}`.includes('@') || /^[^/]*(\/\/[^/]*)?\?.*@/.test(address)) {
    throw new Refusal(`${quoted(address)} is not a URL. URL-encode the password.`);
  }
  // The query of a page is its own; any other may be what a proxy wants.
  if (PAGE.test(url.pathname)) url.search = '';
  url.pathname = url.pathname.replace(PAGE, '').replace(/\/+$/, '');
  url.hash = '';
  return url;
}

function parseLabelName(name: string): string {
  if (/^[a-zA-Z_][\w.]*$/.test(name) && name !== '__name__') return name;
  throw new Refusal(`${quoted(name)} is not the name of a label, such as instance or pod.`);
}

function parseHeaderName(name: string): string {
  if (HEADER_NAME.test(name) && !OWN_HEADERS.test(name)) return name.toLowerCase();
  throw new Refusal(`${quoted(name)} is not a header that can be set.`);
}

function parseHeaderValue(value: string): string {
  if (/^[ -~]+$/.test(value)) return value;
  throw new Refusal("A header's value is one line of ASCII.");
}

const backfillForm = z.preprocess(
  (value) => (value === 0 || value === '0' ? '0s' : value),
  durationForm('0s', '400d'),
);

const prometheusKeys = (forms: FileForms) =>
  z.strictObject({
    url: textForm(parseUrl).describe('Its address, with any path prefix.'),
    selector: selectorForm
      .optional()
      .describe('Which series are this cluster\'s, such as `{job="kafka"}`, if it holds several.'),
    brokerLabel: textForm(parseLabelName)
      .optional()
      .describe(
        'The label that names the broker: a host that Kafka advertises, or a value that ends in the id.',
      ),
    backfill: backfillForm
      .prefault('14d')
      .meta({ type: ['string', 'number'] })
      .describe('How far back to read on the first start. `0` reads no history.'),
    tenant: textForm(parseHeaderValue)
      .optional()
      .describe('The tenant, for Mimir, Cortex or Thanos.'),
    tenantHeader: textForm(parseHeaderName)
      .prefault('X-Scope-OrgID')
      .describe('The header that names the tenant. Thanos takes `THANOS-TENANT`.'),
    headers: z
      .record(text, textForm(parseHeaderValue))
      .optional()
      .describe('More headers, by name. Their values are treated as secrets.'),
    auth: metricsAuthSection(forms).optional().describe('Signing in to it.'),
    tls: tlsSection(forms).optional().describe('For an `https://` address.'),
  });

function toSettings(
  { url, ...keys }: z.output<ReturnType<typeof prometheusKeys>>,
  forms: FileForms,
): PrometheusSettings {
  const login = url.username || url.password;
  if (login && keys.auth) {
    throw new Refusal('Give the login in the URL or by itself, not both.', ['url']);
  }
  if (keys.tls && url.protocol === 'http:') {
    throw new Refusal('TLS settings are given, so begin the address with https://.', ['url']);
  }
  const basicAuth = login
    ? { username: unescape(url.username), password: unescape(url.password) }
    : null;
  if (basicAuth?.password) forms.keep(basicAuth.password);
  const headers = Object.entries(keys.headers ?? {}).map(
    ([name, value]) => [parseHeaderName(name), forms.keep(value)] as const,
  );
  return {
    url: url.origin + url.pathname.replace(/\/$/, ''),
    selector: keys.selector ?? [],
    brokerLabel: keys.brokerLabel ?? null,
    backfillMs: keys.backfill,
    access: {
      tls: keys.tls ?? null,
      ...(keys.auth ?? { basicAuth, bearerToken: null }),
      headers: {
        ...Object.fromEntries(headers),
        ...(keys.tenant && { [keys.tenantHeader]: keys.tenant }),
      },
      search: url.search,
    },
  };
}

/** A URL, or a section. */
export const prometheusSection = (forms: FileForms) =>
  z
    .preprocess(
      (value) => (typeof value === 'string' ? { url: value } : value),
      prometheusKeys(forms),
    )
    .transform(checked((keys) => toSettings(keys, forms)))
    .meta({ type: ['object', 'string'] });
