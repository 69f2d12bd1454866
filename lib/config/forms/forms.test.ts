import { expect, test } from 'vitest';
import { DAY_MS } from '@/lib/model/time-range';
import { parseBootstrap, parseMetrics } from './addresses';
import { Refusal } from './form';
import { durationForm, linkSpeedForm, sizeForm } from './quantities';

test.each([
  ['a:1,b:2', ['a:1', 'b:2']],
  [' a:1 , b:2, ', ['a:1', 'b:2']],
  ['a:1 b:2', ['a:1', 'b:2']],
  ['PLAINTEXT://a:1,plaintext://b:2/', ['a:1', 'b:2']],
  ['[::1]:9093,[2001:db8::1]', ['[::1]:9093', '[2001:db8::1]:9092']],
  ['kafka', ['kafka:9092']],
])('bootstrap %j', (text, addresses) => {
  expect(parseBootstrap(text).map(({ address }) => address)).toEqual(addresses);
});

test.each(['::1', 'http://a:1', 'a:0', 'a:b', '9092', '[nope]:1'])(
  'bootstrap refuses %j',
  (text) => {
    expect(() => parseBootstrap(text)).toThrow(Refusal);
  },
);

test.each([
  ['1=a:7071', 1, 'http://a:7071/metrics'],
  ['1 = HTTPS://a/', 1, 'https://a/metrics'],
  ['2=[::1]:7071', 2, 'http://[::1]:7071/metrics'],
  ['3=http://k-{id}:8778/jolokia/', 3, 'http://k-3:8778/jolokia'],
  ['{host}:707{id}', null, 'http://{host}:707{id}/metrics'],
  ['http://{host}:1/m?a=b', null, 'http://{host}:1/m?a=b'],
])('metrics %j', (text, nodeId, url) => {
  expect(parseMetrics(text)).toEqual([{ nodeId, url }]);
});

test.each([
  'a:1',
  'x=a:1',
  '1={host}:1',
  '{hots}:1',
  '1=',
  '1=service:jmx:rmi:///jndi/rmi://a:9999/jmxrmi',
])('metrics refuses %j', (text) => expect(() => parseMetrics(text)).toThrow(Refusal));

test.each([
  ['10s', 10_000],
  ['10 Seconds', 10_000],
  ['1h 30min', 5_400_000],
  ['35 days', 35 * DAY_MS],
  ['2 months', 61 * DAY_MS],
  ['1y', 365 * DAY_MS],
  ...['10', '13M', '-1s', '1,5h', '11y', 'soon'].map((text) => [text, undefined]),
])('the duration %j is %s', (text, ms) => {
  expect(durationForm('1s', '10y').safeParse(text).data).toBe(ms);
});

test.each([
  ...[
    '10Gbit',
    '10 Gbit/s',
    '10gbit',
    '10Gbps',
    '10gbps',
    '10 Gb/s',
    '10G',
    '10GbE',
    '10000Mbit',
    '1.25GB/s',
  ].map((text) => [text, 1.25e9]),
  ['125MB/s', 125e6],
  ['125 MBps', 125e6],
  ['1MiB/s', 2 ** 20],
  ...['10', '10GB', '125mb/s', '10GBPS', '0Gbit', 'fast'].map((text) => [text, undefined]),
])('the link speed %j is %s bytes a second', (text, bytesPerSec) => {
  expect(linkSpeedForm.safeParse(text).data).toBe(bytesPerSec);
});

test.each([
  ['256MiB', 2 ** 28],
  ['256Mi', 2 ** 28],
  ['1.5 kB', 1500],
  ['4096', 4096],
  ['1Gbit', undefined],
])('the size %j is %s', (text, bytes) => {
  expect(sizeForm.safeParse(text).data).toBe(bytes);
});
