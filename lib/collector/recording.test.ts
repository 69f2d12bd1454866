import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { loadRecording, saveRecording } from './recording';
import { admin, deadScrape, pollAt, reading, scrape } from './testing/polls';

it('loads a recording as it was saved, with absent series, NaN and failures', async () => {
  const dir = await mkdtemp(join(tmpdir(), 'recording-'));
  onTestFinished(() => rm(dir, { recursive: true }));
  const polls = [
    pollAt(0, {
      admin: admin(),
      scrapes: [scrape([reading('bytesIn', 1)]), scrape([reading('bytesIn', 7)], {}, 2)],
    }),
    pollAt(10, { scrapes: [deadScrape()], pendingNodes: [2] }),
    pollAt(20, {
      scrapes: [
        scrape([
          reading('bytesIn', 2),
          reading('produceThrottleTime', null, { clientId: 'a,"b"' }),
        ]),
      ],
    }),
  ];
  const recording = { format: 1, meta: { title: 'Three polls' }, polls };
  await saveRecording(join(dir, 'three.json.br'), recording);
  expect(await loadRecording(join(dir, 'three.json.br'))).toEqual(recording);
});
