import { describe, expect, it } from 'vitest';
import { partition } from '@/lib/collector/testing/polls';
import { client, orders, watch } from './testing/watch';

const SATURATED = { 2: { handlerIdle: 0.2 } };
const WITH_GC = { 2: { handlerIdle: 0.2, gcTimeShare: 0.2, produceTotalMeanMs: 900 } };
const THROTTLED = { 1: { clients: [client('backfill-7', { throttleMs: 0.01 })] } };

describe('a finding', () => {
  it('runs from the first poll on which it held to the last', () => {
    const cluster = watch();
    const start = cluster.now();
    cluster.poll(5, SATURATED).poll(3);
    expect(cluster.findings()).toMatchObject([{ since: start + 10_000, until: start + 50_000 }]);
  });

  it('needs its three polls in a row, and bridges two without it', () => {
    expect(watch().poll(2, SATURATED).poll(1).poll(2, SATURATED).findings()).toEqual([]);
    expect(watch().poll(3, SATURATED).poll(2).poll(1, SATURATED).findings()).toHaveLength(1);
  });

  it('shows throttling at first sight, however small, and warns after three polls', () => {
    const cluster = watch().poll(1, THROTTLED);
    expect(cluster.findings()).toMatchObject([{ kind: 'client-throttled', severity: 'info' }]);
    expect(cluster.incidents()).toEqual([]);
    expect(cluster.poll(2, THROTTLED).incidents()).toMatchObject([{ severity: 'warning' }]);
  });

  it('keeps the evidence of its worst poll', () => {
    const gc = (gcTimeShare) => ({ 1: { gcTimeShare } });
    const cluster = watch().poll(2, gc(0.2)).poll(1, gc(0.6)).poll(2, gc(0.15)).poll(3);
    expect(cluster.triage().findings[0].summary).toContain('60%');
  });

  it('does not claim the time in which the collector was down', () => {
    const cluster = watch().poll(3, SATURATED).restartCollector(3600).poll(1, SATURATED);
    const [before, after] = cluster.findings()[0].spells;
    expect(after.since - before.until).toBeGreaterThan(3_600_000);
  });
});

describe('one cause', () => {
  it('leads, with what it brings about as its effects', () => {
    const cluster = watch().poll(3, WITH_GC);
    expect(cluster.listed()).toEqual(['gc-pressure on 2']);
    expect(cluster.triage().findings[0].effects).toMatchObject([{ kind: 'handler-saturated' }]);
  });

  it('takes over the incident of an effect that was confirmed first', () => {
    const cluster = watch().poll(3, SATURATED);
    const [{ id }] = cluster.incidents();
    expect(cluster.poll(3, WITH_GC).incidents()).toMatchObject([{ id, kind: 'gc-pressure' }]);
  });

  it('does not explain trouble on another broker, or an effect that outlives it', () => {
    const apart = watch().poll(3, { ...SATURATED, 1: { gcTimeShare: 0.2 } });
    expect(apart.listed()).toEqual(['gc-pressure on 1', 'handler-saturated on 2']);
    const outlived = watch().poll(3, WITH_GC).poll(5, SATURATED);
    expect(outlived.listed()).toEqual(['handler-saturated on 2', 'gc-pressure on 2']);
  });
});

describe('GC on one leader, beside a follower that falls behind every leader', () => {
  const GC = { 1: { gcTimeShare: 0.4 } };
  const behindBoth = { ...GC, partitions: orders(3) };
  // Each leader evicts a follower by its own timer.
  const behindOne = { ...GC, partitions: [orders(3)[0], ...orders().slice(1)] };
  const effectsOfGc = (cluster) =>
    cluster.triage().findings.find(({ kind }) => kind === 'gc-pressure').effects;

  it('explains the follower only while no other leader has lost it', () => {
    const cluster = watch().poll(3, GC).poll(1, behindOne);
    expect(effectsOfGc(cluster)).toMatchObject([{ kind: 'under-replicated' }]);
    expect(effectsOfGc(cluster.poll(4, behindBoth))).toEqual([]);
    expect(cluster.listed()).toEqual(['gc-pressure on 1', 'under-replicated on 3']);
  });

  it('leaves its flapping an incident of its own', () => {
    const cluster = watch().poll(3, GC);
    for (let round = 0; round < 5; round++)
      cluster.poll(1, behindOne).poll(1, behindBoth).poll(1, GC);
    expect(effectsOfGc(cluster)).toEqual([]);
    expect(cluster.incidents().map(({ key }) => key)).toEqual(['gc-pressure:1', 'isr-flapping:3']);
  });
});

describe('an incident', () => {
  it('is one across restarts of the collector, and closes at its last bad poll', () => {
    const cluster = watch().poll(3, SATURATED).restartCollector(20).poll(3, SATURATED);
    const lastBad = cluster.now();
    cluster.poll(3).restartCollector().poll(6);
    expect(cluster.incidents()).toMatchObject([{ kind: 'handler-saturated', closedAt: lastBad }]);
  });

  it('goes on when its finding returns within a minute, and not after that', () => {
    const twice = (calmPolls) => watch().poll(3, SATURATED).poll(calmPolls).poll(3, SATURATED);
    expect(twice(3).incidents()).toHaveLength(1);
    expect(twice(7).incidents()).toHaveLength(2);
  });

  it('stays open while its broker cannot be seen', () => {
    const cluster = watch().poll(3, SATURATED).poll(30, { 2: 'unread' });
    expect(cluster.incidents()).toMatchObject([{ closedAt: null }]);
  });

  it('closes once the config marks its client as expected', () => {
    const expected = { clients: ['backfill-*'], topics: [] };
    const cluster = watch().poll(5, THROTTLED).restartCollector(0, { expected }).poll(9, THROTTLED);
    expect(cluster.incidents()).toMatchObject([{ closedAt: expect.any(Number) }]);
    expect(cluster.triage({}, 30).verdict).toBe('healthy');
  });

  it('closes once the config has switched its check off', () => {
    const full = { 1: { bytesInPerSec: 99e6 } };
    const link = watch({}, { linkBytesPerSec: 100e6 }).poll(3, full);
    link.restartCollector(0, { linkBytesPerSec: null }).poll(9, full);
    const offline = [partition('solo', 0, { leader: null, replicas: [3], isr: [3] })];
    const lost = watch()
      .poll(3, { live: [1, 2], partitions: offline })
      .poll(9, { admin: 'none' });
    for (const cluster of [link, lost]) {
      expect(cluster.incidents()).toMatchObject([{ closedAt: expect.any(Number) }]);
    }
  });

  it('is not opened for more expected clients than can be named', () => {
    const clients = Array.from({ length: 120 }, (_, n) =>
      client(`backfill-${n}`, { throttleMs: 9 }),
    );
    const cluster = watch({}, { expected: { clients: ['backfill-*'], topics: [] } });
    expect(cluster.poll(3, { 1: { clients } }).incidents()).toEqual([]);
    cluster.poll(1, { 1: { clients: [...clients, client('checkout', { throttleMs: 9 })] } });
    expect(cluster.triage().verdict).toBe('throttled');
  });

  it('is not opened for an expected client, which sways the verdict only when asked about', () => {
    const cluster = watch({}, { expected: { clients: ['backfill-*'], topics: [] } }).poll(
      5,
      THROTTLED,
    );
    expect(cluster.incidents()).toEqual([]);
    expect([cluster.triage().verdict, ...cluster.listed()]).toEqual([
      'healthy',
      'client-throttled on 1',
    ]);
    expect(cluster.triage({ client: 'backfill-7' }).verdict).toBe('throttled');
  });
});
