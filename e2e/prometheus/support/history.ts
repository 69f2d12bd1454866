type Labels = Record<string, string>;

/** On a whole minute, and inside one of Prometheus's two-hour blocks together with `END`. */
export const START = Date.UTC(2024, 4, 7, 10, 30);
export const END = START + 5 * 60_000;

export interface Scraping {
  labels: Labels;
  /** What its `app-info` says. */
  ownId?: number;
  kind?: 'broker' | 'controller' | 'other';
  startedAt?: number;
  /** In seconds after `START`. */
  first?: number;
  last?: number;
  every?: number;
  isDown?: (second: number) => boolean;
  hasUp?: boolean;
  more?: (second: number) => [name: string, own: Labels, value: number][];
}

function pageOf({ kind = 'broker', ownId, startedAt, more }: Scraping, second: number) {
  const page: [string, Labels, number][] = [['jvm_memory_used_bytes', { area: 'heap' }, 1e8]];
  const add = (name: string, value: number, own = {}) =>
    page.push([`brakelight_${name}`, own, value]);
  if (startedAt) add('runtime_starttime', startedAt);
  if (ownId !== undefined) add('app_info_starttimems', startedAt ?? 1.7e12, { id: String(ownId) });
  if (kind === 'other') return [...page, ...(more?.(second) ?? [])];
  add('kafkarequesthandlerpool_requesthandleravgidlepercent_count', 9e8 * (1000 + second));
  if (kind === 'controller') add('kafkacontroller_activecontrollercount_value', 1);
  else add('replicamanager_partitioncount_value', 12);
  add('brokertopicmetrics_bytesinpersec_count', kind === 'broker' ? 1000 * (1000 + second) : 0);
  return [...page, ...(more?.(second) ?? [])];
}

/** What Prometheus would have stored of a target, as OpenMetrics lines. */
export function scraped(target: Scraping): string[] {
  const { labels, first = 2, last = 300, every = 15, hasUp = true } = target;
  const lines: string[] = [];
  for (let second = first; second <= last; second += every) {
    const isDown = target.isDown?.(second) ?? false;
    const page = isDown ? [] : pageOf(target, second);
    if (hasUp) page.push(['up', {}, Number(!isDown)]);
    for (const [name, own, value] of page) {
      const pairs = Object.entries({ ...own, ...labels }).map(
        ([key, text]) => `${key}=${JSON.stringify(text)}`,
      );
      lines.push(`${name}{${pairs.join()}} ${value} ${START / 1000 + second}`);
    }
  }
  return lines;
}
