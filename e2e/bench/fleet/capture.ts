import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import type { Family } from './families';
import { around, clientWeight, counted, STARTED_AT } from './shape';

/** Counters rise as if the captured broker had run for this long. */
const CAPTURED_AFTER_SECONDS = 30;

/** A value near the captured one. Zeros, NaN and whole gauges, such as a count of partitions, stay. */
function moving(series: string, captured: number, isCounter: boolean): (broker: number) => number {
  if (series === 'process_start_time_seconds') return (broker) => STARTED_AT / 1000 - broker;
  if (!(captured > 0)) return () => captured;
  const isQuantile = series.includes('quantile=');
  if (isCounter && !isQuantile && series !== 'jmx_config_reload_success_total') {
    const perSec = captured / CAPTURED_AFTER_SECONDS;
    return Number.isInteger(captured)
      ? (broker) => counted(perSec, broker)
      : (broker) => counted(perSec * 1000, broker) / 1000;
  }
  if (Number.isInteger(captured) && !isQuantile) return () => captured;
  const client = /_byte_rate\{client_id="[^"]*?(\d+)"/.exec(series)?.[1];
  const usual = captured * (client ? clientWeight(Number(client)) : 1);
  const ceiling = captured <= 1 && !isQuantile ? 1 : Infinity;
  return () => Math.min(ceiling, around(usual));
}

/** The families of one real scrape, gzipped or not, with values that move. */
export function capturedFamilies(path: string): Family[] {
  const bytes = readFileSync(path);
  const page = (path.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString();
  return page.split(/^(?=# HELP )/m).map((text) => {
    const [help = '', type = '', ...lines] = text.trimEnd().split('\n');
    const [, , name = '', kind] = type.split(' ');
    const attribute = /attribute=(\S+)$/.exec(help)?.[1] ?? '';
    const isCounter = kind === 'counter' || kind === 'summary' || /^Count$|-total$/.test(attribute);
    const samples = lines.map((line) => {
      const series = line.slice(0, line.lastIndexOf(' '));
      const valueAt = moving(series, Number(line.slice(series.length)), isCounter);
      return { rest: series.slice(name.length), valueAt };
    });
    return {
      name,
      attribute,
      comments: `${help}\n${type}\n`,
      samples: (broker) => samples.map(({ rest, valueAt }) => [rest, valueAt(broker)]),
    };
  });
}
