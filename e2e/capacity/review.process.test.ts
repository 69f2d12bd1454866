import { expect } from 'vitest';
import { flagsFor } from '@/e2e/process/support/fake-exporter';
import { SOON, test } from '@/e2e/process/support/fixtures';

test('a new cluster has a review with peaks and no forecast, by route and by command', async ({
  bed,
}) => {
  const exporter = await bed.exporter();
  exporter.clients = { checkout: true };
  const server = await bed.start(['serve', ...flagsFor(exporter)]);
  const capacity = () => server.api('/clusters/default/capacity');
  await expect
    .poll(async () => (await capacity()).brokers[0]?.peakBytesInPerSec, SOON)
    .toBeGreaterThan(0);
  expect(await capacity()).toMatchObject({
    summary: expect.stringContaining('No forecast is possible yet'),
    brokers: [{ minHandlerIdle: expect.any(Number), diskUsedBytes: null, diskTotalBytes: null }],
  });

  const review = (...flags) =>
    bed.run(['review', '--url', server.url, ...flags], { env: { TZ: 'Asia/Tokyo' } });
  const [markdown, csv, badZone] = await Promise.all([
    review(),
    review('--format', 'csv', '--zone', 'asia/kolkata'),
    review('--zone', 'Mars/Olympus'),
  ]);
  expect(markdown.stdout).toMatch(/^# Capacity review of default.*\n\n.*Asia\/Tokyo/);
  expect(markdown.stdout).toContain('Cannot tell whether the cluster survives');
  expect(csv.stdout).toMatch(
    /^section,subject,measure,value,last_week\nreview,default,from,.*\+05:30,\n/,
  );
  expect(badZone).toMatchObject({ code: 2, stderr: expect.stringContaining('is not a time zone') });
});
