import { existsSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { mock } from 'node:test';
import { shortHash } from '@/lib/diagnosis/stable-id';
import { DAY_MS, HOUR_MS } from '@/lib/model/time-range';
import { neededFamilies, type Family } from '../fleet/families';
import { REFERENCE_BROKERS as brokers, STARTED_AT, times } from '../fleet/shape';
import { packValues, writeBlock, type BlockSeries } from './block';

export const SCRAPE_MS = 30_000;
/** The moment that the collector takes for the present. An hour follows it, for its live polls. */
export const PRESENT = Date.UTC(2026, 0, 15, 14);
const FIRST_AT = PRESENT - DAY_MS - HOUR_MS;
const HOURS = 26;
const PER_CHUNK = HOUR_MS / SCRAPE_MS;
/** A family with more series than this has the same values on every broker, which saves minutes. */
const MOST_OWN_SERIES = 20;

const UP: Family = { name: 'up', attribute: 'Value', samples: () => [['', 1]] };

/** The chunks of each of the family's series. The fleet reads the clock, so that is set. */
function chunksOf(family: Family, broker: number): Buffer[][] {
  const values = family.samples(broker).map(() => new Float64Array(HOURS * PER_CHUNK));
  for (let scrape = 0; scrape < HOURS * PER_CHUNK; scrape++) {
    mock.timers.enable({ apis: ['Date'], now: STARTED_AT + DAY_MS + scrape * SCRAPE_MS });
    family.samples(broker).forEach(([, value], index) => {
      (values[index] as Float64Array)[scrape] =
        family.name === 'process_start_time_seconds' ? (FIRST_AT - DAY_MS) / 1000 - broker : value;
    });
    mock.timers.reset();
  }
  return values.map((all) =>
    times(HOURS, (hour) =>
      packValues(all.subarray(hour * PER_CHUNK, (hour + 1) * PER_CHUNK), SCRAPE_MS),
    ),
  );
}

function seriesOf(family: Family): BlockSeries[] {
  const shared = family.samples(1).length > MOST_OWN_SERIES ? chunksOf(family, 1) : null;
  return times(brokers, (index) => index + 1).flatMap((broker) => {
    const chunks = shared ?? chunksOf(family, broker);
    return family.samples(broker).map(([labels], place) => ({
      labels: {
        ...Object.fromEntries(
          [...labels.matchAll(/(\w+)="([^"]*)"/g)].map((pair) => pair.slice(1)),
        ),
        __name__: family.name,
        job: 'kafka',
        instance: `broker-${broker}:7071`,
      },
      // Prometheus spreads its targets over the interval.
      firstAt: FIRST_AT + Math.floor(((broker - 0.5) / brokers) * SCRAPE_MS),
      chunks: chunks[place] ?? [],
    }));
  });
}

/** A data folder for Prometheus with a day of the fleet's scrapes. It is kept between runs. */
export function fleetDay(): string {
  const families = [UP, ...neededFamilies({ brokers })];
  const shape = families.map((family) => [family.name, family.samples(1).map(([name]) => name)]);
  const dir = join(tmpdir(), `brakelight-fleet-day-${shortHash(JSON.stringify(shape))}`);
  if (existsSync(dir)) return dir;
  const unfinished = `${dir}.part`;
  rmSync(unfinished, { recursive: true, force: true });
  writeBlock(unfinished, families.flatMap(seriesOf), { stepMs: SCRAPE_MS, perChunk: PER_CHUNK });
  renameSync(unfinished, dir);
  return dir;
}
