// A process for tests to kill: writes throttled polls and maintains, printing each poll's number.
import { DAY_MS, HOUR_MS, MINUTE_MS } from '@/lib/model/time-range';
import { batch, client, node, T0 } from './batches';
import { openAt, type Location } from './places';

const { location, clusterId, first } = JSON.parse(process.argv[2]!) as {
  location: Location;
  clusterId: number;
  first: number;
};
const { writer } = await openAt(location);
const retention = { pollsMs: HOUR_MS, fiveMinuteMs: HOUR_MS, hourlyMs: 400 * DAY_MS };
let maintaining: Promise<unknown> | null = null;

for (let poll = first; ; poll++) {
  const at = T0 + poll * 40 * MINUTE_MS;
  const marks = [{ at, kind: 'broker-joined' as const, summary: String(poll) }];
  await writer.writePoll(
    clusterId,
    batch(at, { marks, nodes: [node(1, { clients: [client('a', 1, 5)] })] }),
  );
  process.stdout.write(`${poll}\n`);
  maintaining ??= writer.maintain(retention, at).then(() => (maintaining = null));
}
