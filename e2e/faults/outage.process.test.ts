import { expect } from 'vitest';
import { flagsFor } from '../process/support/fake-exporter';
import { SOON, test } from './support/fixtures';
import { logged, logOf, pollTimes, untilLogged, untilPolled } from './support/observe';

test('polls made during an outage are written at SIGTERM, and the log tells only of changes', async ({
  bed,
  postgres,
}) => {
  const exporter = await bed.exporter();
  const collector = await bed.start(['collect', ...flagsFor(exporter)], { env: postgres.env });
  await untilPolled(postgres.sql, 0);

  await postgres.crash();
  const downAt = Date.now();
  await untilLogged(collector, 'Cannot write to the database');
  const { scrapes } = exporter;
  await expect.poll(() => exporter.scrapes, SOON).toBeGreaterThan(scrapes + 3);
  await postgres.restart();
  const { code, stderr } = await collector.stop();

  expect([code, stderr]).toEqual([0, '']);
  const late = (await pollTimes(postgres.sql)).filter((at) => at > downAt);
  expect(late.length).toBeGreaterThanOrEqual(3);
  expect(logged(collector, 'unwritten')).toEqual([]);
  expect(await postgres.sql.run('SELECT FROM collectors')).toBe(0);
  const messages = logOf(collector).map(({ message }) => message);
  expect(messages).toEqual([...new Set(messages)]);
  expect(messages).toContain('The database takes writes again.');
});
