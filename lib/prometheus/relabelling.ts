import { uniq } from 'es-toolkit';
import { z } from 'zod';
import { formatSelector } from '@/lib/model/label-matcher';
import type { Relabelling } from '@/lib/model/prometheus-health';
import { SECOND_MS } from '@/lib/model/time-range';
import type { Session } from './api';
import type { ScrapedNode } from './rounds';
import { siftedLabels } from './scrape-jobs';
import { aroundScrape } from './scrapes';
import { ifOffered, type Server } from './server';
import { oneOf, placesOf } from './targets';

/** A family's series may have any of these after its name. */
const ENDINGS = ['', '_total', '_count', '_sum', '_info'];
const SCRAPED = 'scrape_samples_scraped';
const KEPT = 'scrape_samples_post_metric_relabeling';

const familiesSchema = z.array(z.object({ metric: z.string() }));
const countSchema = z.object({
  result: z.array(z.object({ value: z.tuple([z.number(), z.string()]) })),
});

/** Holds what one broker's exporter gives against what is stored of it. */
export async function findRelabelling(
  session: Session,
  server: Server,
  nodes: ScrapedNode[],
): Promise<Relabelling | undefined> {
  const [broker] = nodes
    .filter(({ role }) => role === 'broker')
    .flatMap(({ targets }) => targets.find(({ scrapes }) => scrapes.list.at(-1)?.isGood) ?? [])
    .sort((a, b) => (a.target.profile?.metrics ?? 0) - (b.target.profile?.metrics ?? 0));
  const at = broker?.scrapes.list.at(-1)?.at;
  if (!broker || at === undefined) return undefined;
  const { labels } = broker.target;
  const place = placesOf([labels]);

  const counts = new Map<string | undefined, number>();
  const range = aroundScrape(at);
  await ifOffered(session, () =>
    session.samples([oneOf('__name__', [SCRAPED, KEPT]), ...place], range, (_, labelsOf) => {
      const name = labelsOf().__name__;
      return (_at, value) => counts.set(name, value);
    }),
  );
  const families = await ifOffered(session, () =>
    session.get('targets/metadata', { match_target: formatSelector(place) }, familiesSchema),
  );
  // Relabelling on the way to a remote store shows only in what has arrived.
  const query = { query: `count(${formatSelector(place)})`, time: String(range.to / SECOND_MS) };
  const arrived =
    server.storesNan && !families?.length
      ? await ifOffered(session, () => session.get('query', query, countSchema))
      : null;
  const kept = Math.min(counts.get(KEPT) ?? NaN, Number(arrived?.result[0]?.value[1] ?? Infinity));
  const dropped = (counts.get(SCRAPED) ?? NaN) - kept;

  const stored = server.catalog.seriesOf(broker.target);
  const droppedNames = uniq(families?.map(({ metric }) => metric) ?? []).flatMap((family) => {
    const names = ENDINGS.map((ending) => family + ending);
    const isDropped =
      names.slice(0, 2).some(server.wants) && !names.some((name) => stored.names.has(name));
    return isDropped ? [family] : [];
  });
  const rules = server.rulesOf(broker.target);
  return {
    droppedSeries: Number.isNaN(dropped) ? null : Math.max(0, dropped),
    droppedNames: families?.length ? droppedNames.sort() : null,
    droppedLabels: stored.removedLabels,
    siftedLabels: siftedLabels(rules),
    storedNames: [...stored.names].sort(),
  };
}
