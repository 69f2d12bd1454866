import { describe, expect, it } from 'vitest';
import { admin, fromBroker, observing, reading, slowRound, START } from '../testing/polls';

const heartbeats = reading('requests', 9, { request: 'BrokerHeartbeat' });
const roles = (value, kafkaVersion) => ({
  admin: admin({ kafkaVersion }),
  slowAdmin: slowRound({ brokerConfigs: fromBroker({ 'process.roles': value }) }),
});

/** The idle share after the shared meter has read each of these for ten seconds. */
function idleAfter(shares, { parts = {}, extra = [], dropped = [] } = {}) {
  const { node } = observing();
  let nanos = 5e12;
  return [0, ...shares]
    .map((share, i) =>
      node(i * 10, [reading('handlerIdleNanos', (nanos += share * 1e10)), ...extra], parts, {
        dropped,
      }),
    )
    .at(-1).signals.handlerIdle;
}

describe('handler idle', () => {
  it('comes from the change of the counter, and stays within 0 and 1', () => {
    expect(idleAfter([1, 1, 0.04])).toBeCloseTo(0.04);
    expect(idleAfter([1.03])).toBe(1);
  });

  it('is not fooled on a plain broker by one badly timed scrape', () => {
    expect(idleAfter([1, 0.5, 1.5, 1])).toBeCloseTo(1);
  });

  it('takes the controller out of a combined node before 4.2', () => {
    const parts = roles('broker,controller', '3.9+');
    expect(idleAfter([1.97], { parts })).toBeCloseTo(0.97);
    expect(idleAfter([1.02], { parts })).toBeCloseTo(0.02);
    expect(idleAfter([1], { parts: roles('', '3.9+') })).toBe(1);
  });

  it('finds a combined node without the admin API', () => {
    expect(idleAfter([1.97, 1.02])).toBeCloseTo(0.02);
    expect(idleAfter([1.02], { extra: [heartbeats] })).toBeCloseTo(0.02);
  });

  it("prefers the broker's own meter from 4.2, and undoes the mean without it", () => {
    const { node } = observing();
    const meters = (shared, own) => [
      reading('handlerIdleNanos', shared),
      reading('brokerHandlerIdleNanos', own),
      heartbeats,
    ];
    node(0, meters(0, 0));
    expect(node(10, meters(5.5e9, 1e9)).signals.handlerIdle).toBeCloseTo(0.1);
    expect(idleAfter([0.55], { parts: roles('broker,controller', '4.2+') })).toBeCloseTo(0.1);
  });

  it('cannot tell on a combined node of unknown version whose own meter is dropped', () => {
    expect(idleAfter([1], { extra: [heartbeats], dropped: ['brokerHandlerIdleNanos'] })).toBeNull();
  });
});

describe('network idle', () => {
  it('shows a busy listener behind idle ones, and leaves out the controller', () => {
    const { node } = observing();
    const waits = (seconds) => [
      heartbeats,
      ...[
        ['CLIENT', '0', 0.1],
        ['CLIENT', '1', 0.3],
        ['INTERNAL', '2', 1],
        ['INTERNAL', '3', 1],
        ['CONTROLLER', '0', 0],
      ].map(([listener, networkProcessor, share]) =>
        reading('networkWaitNanos', share * seconds * 1e9, { listener, networkProcessor }),
      ),
    ];
    node(0, waits(0));
    const { signals } = node(10, waits(10));
    expect(signals.networkIdle).toBeCloseTo(0.6);
    expect(signals.busiestListenerIdle).toBeCloseTo(0.2);
    // Counters that all stand still are stale, not saturated.
    expect(node(20, waits(10)).signals.networkIdle).toBeNull();
  });

  it('uses the gauge only on a plain broker that has warmed up', () => {
    const gauge = (...more) =>
      observing().node(0, [reading('networkIdle', 0.2), ...more]).signals.networkIdle;
    expect(gauge(reading('startTimeMillis', START - 90_000))).toBe(0.2);
    expect(gauge(reading('startTimeMillis', START - 20_000))).toBeNull();
    expect(gauge(reading('handlerIdleNanos', 20e9))).toBeNull();
    expect(gauge(reading('startTimeMillis', START - 90_000), heartbeats)).toBeNull();
  });
});
