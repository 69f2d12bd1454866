import { expect, test } from 'vitest';
import { formatSelector } from '@/lib/model/label-matcher';
import { DAY_MS } from '@/lib/model/time-range';
import type { FlagValues } from '../flags';
import { loadConfig } from '../load-config';
import { loadText } from '../testing/load-text';

const given = (flags: FlagValues, env = {}) =>
  loadConfig({ prometheus: 'p:9090', ...flags }, env).clusters[0]!.prometheus!;

test.each([
  ['p:9090/', 'http://p:9090'],
  ['http://p:9090/graph?g0.expr=up#x', 'http://p:9090'],
  ['https://m/prometheus/api/v1/', 'https://m/prometheus'],
  [
    'https://me:s3cret@m/select/0/prometheus/api/v1/query?query=up',
    'https://m/select/0/prometheus',
  ],
  ['http://v:8428/vmui/#/?g0.expr=up', 'http://v:8428'],
  ['http://p/thanos?key=s3cret', 'http://p/thanos'],
])('%s is read at %s', (prometheus, url) => {
  expect(given({ prometheus }).url).toBe(url);
});

test.each([
  [`{ job = 'a"b', ns=~\`x\\.y\`, }`, '{job="a\\"b",ns=~"x\\\\.y"}'],
  ['job="kafka"', '{job="kafka"}'],
  ['{job=kafka}', '{job="kafka"}'],
  ['{a="x\\"} or up{b=\\"\\n"}', '{a="x\\"} or up{b=\\"\\n"}'],
  ['{}', '{}'],
])('the selector %s is sent as %s', (selector, sent) => {
  expect(formatSelector(given({ selector }).selector)).toBe(sent);
});

test.each<[FlagValues, string]>([
  [{ selector: '{job="a"} or {job="b"}' }, '--selector: This is not a list of label matchers'],
  [{ selector: 'up{job="a"}' }, '--selector: This is not a list of label matchers'],
  [{ selector: '{job="a"}[5m]' }, '--selector: This is not a list of label matchers'],
  [{ selector: '{__name__="up"}' }, 'Leave out __name__'],
  [{ brokerLabel: 'pod="x"}' }, '--broker-label: '],
  [{ backfill: '14' }, '--backfill: "14" needs a unit'],
  [{ prometheusTenant: 'a\nb' }, "--prometheus-tenant: A header's value"],
  [{ prometheus: 'ftp://p' }, '--prometheus: "ftp://p" is not an HTTP address'],
  [{ prometheus: 'http://me:12/34@p' }, '--prometheus: "http://***@p" is not a URL'],
  [
    { prometheus: undefined, bootstrap: 'k', selector: '{}' },
    '--selector: This needs --prometheus',
  ],
])('%j is refused', (flags, message) => {
  expect(() => given(flags)).toThrow(message);
});

test('variables and flags are laid over the file, whose selector may be bare YAML', () => {
  const env = { BRAKELIGHT_PROMETHEUS_TOKEN: 'Bearer t0ken', BRAKELIGHT_BACKFILL: '0' };
  expect(given({ prometheusTenant: 'blue' }, env)).toMatchObject({
    backfillMs: 0,
    access: { bearerToken: 't0ken', headers: { 'x-scope-orgid': 'blue' } },
  });
  const { clusters } = loadText(
    'clusters:\n- { name: a, prometheus: "p:9090" }\n- name: b\n  prometheus: { url: p, backfill: 0, selector: {job="k", ns: x} }',
  );
  expect(
    clusters.map(({ prometheus: each }) => [each?.backfillMs, formatSelector(each!.selector)]),
  ).toEqual([
    [14 * DAY_MS, '{}'],
    [0, '{job="k",ns="x"}'],
  ]);
});
