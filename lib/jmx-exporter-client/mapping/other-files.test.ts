import { describe, expect, test } from 'vitest';
import { CLIENT_METRICS } from '../metrics';
import { fixture, parsePage } from '../testing/fixtures';
import { valueOf } from '../testing/reading';

const pageOf = (name: string) => parsePage(fixture(`others/${name}.txt`));
const TOTAL = { request: 'Produce', phase: 'Total' };
const client = (clientId: string) => ({ user: 'ANONYMOUS', clientId });

test("koperator's page names the throttled client", () => {
  const page = pageOf('koperator.1.0.1');
  expect(page.dropped).toEqual([]);
  expect(valueOf(page, 'produceThrottleTime', client('Greedy-app'))).toBeGreaterThan(0);
});

test("kudo's page has counters and percentiles, and proves nothing of clients", () => {
  const page = pageOf('kudo.1.0.1');
  expect(valueOf(page, 'handlerIdleNanos')).toBeGreaterThan(1e9);
  expect(valueOf(page, 'requestTimeP99', TOTAL)).toBeGreaterThan(0);
  expect([...page.dropped, ...page.unproven]).toEqual(expect.arrayContaining(CLIENT_METRICS));
});

test("cp-helm-charts' page has one-minute rates, which are not taken for counts", () => {
  const page = pageOf('cp-helm-charts.1.0.1');
  expect(valueOf(page, 'bytesIn')).toBeUndefined();
  expect(valueOf({ readings: page.oneMinuteRates }, 'bytesIn')).toBeGreaterThan(1e5);
  expect(valueOf({ readings: page.oneMinuteRates }, 'handlerIdleNanos')).toBeLessThan(1.1);
});

describe('OpenTelemetry', () => {
  test("the agent's own names give traffic and total times, and the rest is dropped", () => {
    const page = pageOf('opentelemetry');
    expect(page.dialect).toBe('opentelemetry');
    expect(valueOf(page, 'bytesIn')).toBeGreaterThan(1e6);
    expect(valueOf(page, 'requestTimeP99', TOTAL)).toBeGreaterThan(0);
    expect(valueOf(page, 'gcMillis', { collector: 'Copy' })).toBeGreaterThan(1);
    expect(page.dropped).toEqual(expect.arrayContaining(['handlerIdleNanos', ...CLIENT_METRICS]));
  });

  test('with the printed rules, a client without a delay is calm and not hidden', () => {
    const page = pageOf('opentelemetry.extended');
    expect(page).toMatchObject({ dialect: 'opentelemetry', dropped: [] });
    expect(valueOf(page, 'produceThrottleTime', client('Greedy-app'))).toBeGreaterThan(0);
    expect(valueOf(page, 'produceThrottleTime', client('steady'))).toBeNull();
  });

  test.each([
    ['kafka_network_io_bytes_total{direction="in"}', 'bytesIn', {}],
    ['kafka_network_io_by_total{state="out"}', 'bytesOut', {}],
    ['kafka_network_io{state="in"}', 'bytesIn', {}],
    ['kafka_request_time_milliseconds_total{type="produce"}', 'requestTimeCount', TOTAL],
    ['kafka_request_time_total{type="Produce"}', 'requestTimeCount', TOTAL],
    ['kafka_request_time_avg_milliseconds{type="produce"}', 'requestTimeMean', TOTAL],
    ['kafka_isr_operation_count_total{operation="shrink"}', 'isrShrinks', {}],
    ['kafka_partition_under_replicated', 'underReplicatedPartitions', {}],
    ['kafka_logs_flush_time_count_milliseconds_total', 'logFlushCount', {}],
  ])('%s is read', (series, metric, tags) => {
    expect(valueOf(parsePage(`${series} 7\n`), metric, tags)).toBe(7);
  });
});
