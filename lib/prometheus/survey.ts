import type { BrokerAddress } from '@/lib/model/admin-snapshot';
import type { ClusterSettings, PrometheusSettings } from '@/lib/model/cluster-settings';
import { valueOrNull } from '@/lib/model/outcome';
import type { PrometheusHealth } from '@/lib/model/prometheus-health';
import { MINUTE_MS, SECOND_MS, type TimeRange } from '@/lib/model/time-range';
import { scrapeTargets } from '@/lib/scraping/scrape-targets';
import type { Session } from './api';
import { findBrokerIds, type IdContext } from './broker-ids';
import { severalClusters, sharedIds } from './cluster-choices';
import { belongsTo, byClusterLabels, chooseCluster, type Chosen, remember } from './clusters';
import { findAnchors, findTargets, hasBrokersSeries, readScrapeTimes } from './find-targets';
import { findNeverSeen, nodesOf } from './nodes';
import { haveClash, inOtherClusters, type Process, processesOf, ranTogetherIn } from './processes';
import { profileOf } from './profile';
import { GONE_AFTER_MS, type ScrapedNode } from './rounds';
import { aroundScrape, Scrapes } from './scrapes';
import type { Server } from './server';
import { nameOf, oneOf, type Target } from './targets';
import { whyNoBrokers } from './why-no-brokers';

/** Enough for a few scrapes at any usual interval. */
const RECENT_MS = 10 * MINUTE_MS;
/** A live poll looks for new targets this often, and at once while a broker is missing. */
const LOOK_AGAIN_MS = MINUTE_MS;
/** A broker that is starting does not have all its series yet. */
const PROFILE = { attempts: 4, apartMs: 30 * SECOND_MS, startingMs: 10 * MINUTE_MS };
/** Past this many, labels alone say whether there are several clusters, before any samples are read. */
const MANY_TARGETS = 100;

export interface Surveyed extends Pick<
  Extract<PrometheusHealth, { problem: null }>,
  'idsFrom' | 'unnamed' | 'hasDuplicates'
> {
  nodes: ScrapedNode[];
  /** Of all Kafka's targets, this cluster's or not. */
  scrapes: Map<Target, Scrapes>;
  names: string[];
}

/** Finds one cluster's nodes in a range of time, and when each was scraped. */
export function createSurvey(
  cluster: ClusterSettings,
  settings: PrometheusSettings,
  server: Server,
) {
  const { selector } = settings;
  let chosen: Chosen | null = null;
  let settledLabel: string | null = null;
  let isConfirmed = false;
  let names: string[] = [];
  let targets: Target[] = [];
  let neverSeen: Target[] = [];
  let looked = { to: -Infinity, isComplete: false };
  /** The last survey's, of which the older part is not read again. */
  let past = { scrapes: new Map<Target, Scrapes>(), to: -Infinity };

  async function readTimes(session: Session, some: Target[], range: TimeRange, follows: boolean) {
    const from = range.from - (follows ? RECENT_MS : GONE_AFTER_MS);
    const scrapes = await readScrapeTimes(session, server.read, some, { from, to: range.to });
    for (const [target, { list }] of follows ? past.scrapes : []) {
      const last = list.findLast(({ at }) => at <= from && at > range.from - GONE_AFTER_MS);
      if (last) scrapes.get(target)?.list.unshift({ ...last, values: null });
    }
    return new Map([...scrapes].filter(([, { list }]) => list.length > 0));
  }

  async function profile(session: Session, target: Target, all: Map<Target, Scrapes>) {
    const good = all.get(target)?.good() ?? [];
    // The newest may not have arrived whole.
    const at = (good.at(-2) ?? good.at(-1))?.at;
    const known = target.profile;
    const isWhole =
      known?.role === 'broker' &&
      (known.ownId !== null || known.at - (known.startMs ?? Infinity) > PROFILE.startingMs);
    const isSettled = isWhole || (known?.attempts ?? 0) >= PROFILE.attempts;
    if (at === undefined || isSettled || (known && Math.abs(at - known.at) < PROFILE.apartMs))
      return;
    const scrapes = new Map([...all.keys()].map((each) => [each, new Scrapes()]));
    const range = aroundScrape(at);
    const order = { names, selector, targets: [target], scrapes, range };
    await server.catalog.readSamples(session, { ...order, intervalMs: MINUTE_MS });
    const scrape = scrapes.get(target)?.list[0];
    const page = scrape && valueOrNull(server.readScrape(server.catalog.seriesOf(target), scrape));
    target.profile = {
      ...profileOf(page ?? null, hasBrokersSeries(target)),
      at,
      attempts: (known?.attempts ?? 0) + 1,
    };
  }

  const roleOf = (target: Target) => (hasBrokersSeries(target) ? 'broker' : target.profile?.role);

  async function survey(
    session: Session,
    range: TimeRange,
    brokers: readonly BrokerAddress[],
  ): Promise<Surveyed> {
    const follows = range.from >= past.to - RECENT_MS && range.from <= past.to + RECENT_MS / 2;
    const around = { from: range.from - GONE_AFTER_MS, to: range.to };
    const isDue = !follows || !looked.isComplete || range.to - looked.to >= LOOK_AGAIN_MS;
    if (isDue) {
      names = await server.names(session, around, selector);
      const anchors = await findAnchors(session, names, selector, around);
      targets = await findTargets(session, anchors, around, targets);
      looked = { to: range.to, isComplete: false };
    }
    // A quota's series get their names only with its first client, so they are listed each time.
    if (!isDue || server.isCrowded()) {
      const jobs = oneOf(
        'job',
        targets.map(({ labels }) => labels.job ?? ''),
      );
      const scope = targets.every(({ labels }) => labels.job) ? [...selector, jobs] : selector;
      const recent = isDue ? around : { from: range.from - RECENT_MS / 2, to: range.to };
      if (targets.length > 0) names = await server.names(session, recent, scope);
    }
    const exporters = scrapeTargets(cluster, [...brokers]);
    const given = { settings, brokers, exporters, settledLabel, isConfirmed };
    const possible = targets.filter(
      ({ labels }) => !chosen || !inOtherClusters(chosen.labels, labels),
    );
    if (!chosen && brokers.length === 0 && possible.length > MANY_TARGETS) {
      const apart = possible.filter(hasBrokersSeries).map((each) => ({ ...each, targets: [each] }));
      const clusters = byClusterLabels(apart);
      const isListed = selector.some(({ operator }) => operator === '=~');
      if (clusters.length > 2 && !isListed) {
        throw severalClusters(clusters, given);
      }
    }

    const scrapes = await readTimes(session, [...possible, ...neverSeen], range, follows);
    const answering = possible.filter((target) => scrapes.has(target));
    for (const target of answering) await profile(session, target, scrapes);
    const context: IdContext = { ...given, ranTogether: ranTogetherIn(scrapes) };
    const withRole = (role: string) => answering.filter((target) => roleOf(target) === role);
    const surely = withRole('broker');
    const isCalledController = ({ key }: Target) => /controller/i.test(key);
    const processes = processesOf(
      surely.length > 0 ? surely : withRole('either').filter((each) => !isCalledController(each)),
      context.ranTogether,
    );
    const isPresent = (process: Process) =>
      process.targets.some(
        (each) => (scrapes.get(each)?.list.at(-1)?.at ?? 0) > range.from - 2 * MINUTE_MS,
      );
    const { own, others } = chooseCluster(processes, context, chosen, isPresent);
    const nothing = { nodes: [], idsFrom: [], unnamed: [], hasDuplicates: false };
    past = { scrapes, to: range.to };
    if (own.length === 0) return { ...nothing, scrapes, names };

    const { ids, label, idsFrom } = findBrokerIds(own, context);
    if (haveClash(own, (process) => ids.get(process) ?? null, context.ranTogether)) {
      throw sharedIds(own, context);
    }
    chosen = remember(own, others, context, chosen);
    settledLabel = label ?? settledLabel;
    isConfirmed ||= brokers.length > 0;

    if (isDue) {
      const found = label ? await findNeverSeen(session, own, label, around, targets) : [];
      neverSeen = found.map((target) => neverSeen.find(({ key }) => key === target.key) ?? target);
      const unread = neverSeen.filter((target) => !scrapes.has(target));
      for (const entry of await readTimes(session, unread, range, false)) scrapes.set(...entry);
    }
    const down = neverSeen.filter((target) =>
      scrapes.get(target)?.list.every(({ isDown }) => isDown),
    );
    const controllers = processesOf(withRole('controller'), context.ranTogether).filter((each) =>
      belongsTo(each, own, others),
    );
    const unanswered = processesOf(down, context.ranTogether);
    const nodes = nodesOf({ ids, label, unanswered, controllers }, brokers, scrapes, range.to);
    looked.isComplete = nodes.every((node) =>
      node.targets.some(({ scrapes: own }) => {
        const last = own.list.at(-1);
        return last?.isGood && range.to - last.at < 2 * (own.intervalAt(range.to) ?? 0);
      }),
    );
    return {
      nodes,
      scrapes,
      names,
      idsFrom,
      unnamed: own
        .filter((each) => !ids.has(each) && isPresent(each))
        .flatMap((each) => each.targets.slice(-1).map(nameOf)),
      hasDuplicates: own.some(({ targets: [first, ...rest] }) =>
        rest.some((other) => first && context.ranTogether(first, other)),
      ),
    };
  }

  return {
    survey,
    whyNone: (session: Session, range: TimeRange) =>
      whyNoBrokers(session, server, settings, range, {
        wasFound: chosen !== null,
        hasTargets: targets.length > 0,
      }),
  };
}
