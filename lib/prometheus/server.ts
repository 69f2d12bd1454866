import { z } from 'zod';
import { createSeriesMapper } from '@/lib/jmx-exporter-client/series-mapper';
import type { ClusterSettings } from '@/lib/model/cluster-settings';
import type { LabelMatcher } from '@/lib/model/label-matcher';
import type { TimeRange } from '@/lib/model/time-range';
import type { Session } from './api';
import { createCatalog } from './catalog';
import { PrometheusError } from './prometheus-error';
import { createScrapeReader } from './read-scrape';
import { type RelabelRule, relabelRulesIn } from './scrape-jobs';
import { createSplitReads, LONGEST_LIST } from './split-reads';
import type { Target } from './targets';

const MANY_NAMES = 5000;
const HELP_AGAIN_MS = 10_000;

const metadataSchema = z.record(z.string(), z.array(z.object({ help: z.string() })));
const configSchema = z.object({ yaml: z.string() });
const vectorSchema = z.object({ result: z.array(z.unknown()) });

/** For what only some servers offer. */
export async function ifOffered<T>(session: Session, ask: () => Promise<T>): Promise<T | null> {
  const { warning, isOptional } = session;
  session.isOptional = true;
  try {
    return await ask();
  } catch (error) {
    if (error instanceof PrometheusError) return null;
    throw error;
  } finally {
    Object.assign(session, { warning, isOptional });
  }
}

export type Server = Awaited<ReturnType<typeof meetServer>>;

/** Finds out what kind of server this is, and sets up what reads its series. */
export async function meetServer(session: Session, cluster: ClusterSettings) {
  // First what every server has, so that a wrong address or login is not taken for a missing extra.
  const nan = await session.get('query', { query: 'vector(NaN)' }, vectorSchema);
  const help = new Map<string, string>();
  let helpReadMs = -Infinity;
  const mapper = createSeriesMapper({ help, rules: cluster.exporterRules });
  const read = createSplitReads();
  const storesNan = nan.result.length > 0;
  let jobs = new Map<string, RelabelRule[]>();
  async function readConfig(asking: Session) {
    const config = await ifOffered(asking, () => asking.get('status/config', {}, configSchema));
    if (config) jobs = relabelRulesIn(config.yaml);
  }
  await readConfig(session);
  const rulesOf = ({ labels }: Target) => jobs.get(labels.job ?? '') ?? [];
  let isCrowded = false;
  const isWanted = new Map<string, boolean>();
  const wants = (name: string) => {
    if (!isWanted.has(name)) isWanted.set(name, mapper.wants(name));
    return isWanted.get(name) === true;
  };

  /** A name is judged once, so its HELP text must be known by then. */
  async function readHelp(asking: Session, names: string[]) {
    const fresh = names.filter((name) => !isWanted.has(name));
    const isDue = help.size === 0 && performance.now() - helpReadMs > HELP_AGAIN_MS;
    if (!fresh.some((name) => isDue || /kafka|brakelight/i.test(name))) return;
    helpReadMs = performance.now();
    const metadata = await ifOffered(asking, () => asking.get('metadata', {}, metadataSchema));
    for (const [name, texts] of Object.entries(metadata ?? {})) {
      const text = texts.find((each) => /kafka|java\.lang/.test(each.help))?.help;
      if (text && !help.has(name)) help.set(name, text);
    }
  }

  /** The names that its targets' pages have of Kafka, stored or not. */
  const scrapedNames = () => [...help.keys()].filter(wants);

  async function listNames(asking: Session, range: TimeRange, scope: LabelMatcher[] = []) {
    const all = await asking.names(range, scope);
    await readHelp(asking, all);
    const wanted = all.filter(wants).sort();
    if (scope.length === 0)
      isCrowded = all.length > MANY_NAMES || wanted.join().length > LONGEST_LIST;
    return wanted;
  }

  return {
    read,
    wants,
    scrapedNames,
    catalog: createCatalog(mapper, read),
    readScrape: createScrapeReader(cluster.limits, storesNan, rulesOf, scrapedNames),
    storesNan,
    isCrowded: () => isCrowded,
    readConfig,
    rulesOf,
    /**
     * All names are one look into the index on any server. Asking for those of some series costs
     * more, so it is done only where other jobs' names would make the queries long.
     */
    async names(asking: Session, range: TimeRange, scope: LabelMatcher[]) {
      const all = isCrowded && scope.length > 0 ? null : await listNames(asking, range);
      const isNarrowed = isCrowded && scope.length > 0;
      const own = isNarrowed
        ? await ifOffered(asking, () => listNames(asking, range, scope))
        : null;
      return own ?? all ?? listNames(asking, range);
    },
  };
}
