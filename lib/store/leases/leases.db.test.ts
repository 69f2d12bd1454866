import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { LeaseLostError } from '@/lib/model/lease';
import { batch, T0 } from '../testing/batches';
import { DIAGNOSIS } from '../testing/both-databases';
import { emptyPlace, openAt } from '../testing/places';
import { findPostgresBin } from '../testing/postgres-server';

describe.skipIf(!findPostgresBin())('leases', () => {
  let place, one, other, sql;
  beforeAll(async () => {
    place = await emptyPlace('postgres');
    [one, other] = [await openAt(place.location), await openAt(place.location)];
    sql = other.connection.writes;
  });
  afterAll(async () => {
    await Promise.all([one.close(), other.close()]);
    await place.remove();
  });
  const lastSeen = (ago) =>
    sql.run(
      "UPDATE collectors SET seen_at = now() - $1::interval, since = now() - '2h'::interval",
      [ago],
    );

  it('goes to one of two that reach for it', async () => {
    await Promise.all([one, other].map(({ leases }) => leases.assign('raced', 0, leases.id)));
    expect((await one.leases.roster()).leases).toMatchObject([{ cluster: 'raced', epoch: 1 }]);
  });

  it('refuses every write of an earlier holder, but not a holder’s repeat', async () => {
    const id = await one.writer.registerCluster({
      name: 'fenced',
      demo: false,
      bootstrap: null,
      diagnosis: DIAGNOSIS,
    });
    await one.leases.assign('fenced', 0, one.leases.id);
    await one.writer.writePoll(id, batch(T0), 1);
    await one.writer.writePoll(id, batch(T0), 1);
    await other.leases.assign('fenced', 1, other.leases.id);

    await expect(one.writer.writePoll(id, batch(T0 + 1), 1)).rejects.toThrow(LeaseLostError);
    await expect(one.writer.setHalted(id, 'late', 1)).rejects.toThrow(LeaseLostError);
    await other.writer.writePoll(id, batch(T0 + 2), 2);
    expect(await sql.rows('SELECT at FROM polls ORDER BY at')).toEqual([
      { at: T0 },
      { at: T0 + 2 },
    ]);
    expect((await one.store.cluster('fenced')).halted).toBeNull();
  });

  it('counts a collector as steady only if it has had no break', async () => {
    await one.leases.heartbeat('one', []);
    await lastSeen('2 minutes');
    await one.leases.heartbeat('one', []);
    expect((await one.leases.roster()).collectors).toMatchObject([
      { steady: false, silent: false },
    ]);
  });

  it.for(['1 minute', '-1 hour'])(
    'evicts a collector last seen %s ago, and ends its transaction',
    async (ago) => {
      await one.leases.heartbeat('one', []);
      const frozen = one.connection.writes
        .transaction((held) => held.run('SELECT pg_sleep(50)'))
        .catch((error) => error.code);
      await vi.waitUntil(
        () => sql.run("SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep'"),
        30_000,
      );
      await lastSeen(ago);
      expect(await other.leases.evictSilent()).toEqual(['one']);
      expect(await frozen).toBe('57P01');
    },
  );
});
