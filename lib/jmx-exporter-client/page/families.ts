import { groupBy, sumBy } from 'es-toolkit';
import type { ExporterRules } from '@/lib/model/exporter-rules';
import type { Dialect } from '@/lib/model/scrape';
import { type BeanAttribute, parseHelp } from '../mapping/bean-text';
import { AGENT_NAMES, type FixedName, STATUS_NAMES } from '../mapping/fixed-names';
import { inferrerFor, type Tracer } from '../mapping/infer';
import { OPENTELEMETRY_NAMES } from '../mapping/opentelemetry-names';
import { RuleIndex } from '../mapping/rule-index';
import { meaning, type Meaning, meaningsOf, type Trace } from '../mapping/trace';
import { type Keys, plainKey, tagsOf } from '../tags';
import { viewOf } from './bytes';
import { parseLabels, unfoldLabels } from './labels';
import type { Layout } from './layout';
import type { KnownText } from './line-count';

/** What one series may mean. Which of it holds depends on the rest of its page. */
export interface Meanings {
  /** By HELP and name. */
  inferred: Meaning[];
  /** The same for a source that does not quote as JMX does, where that makes a difference. */
  unquoted: Meaning[] | undefined;
  /** By the rule file. Undefined without one, or if it does not give this series. */
  byRules: Meaning[] | undefined;
  hasQuantile: boolean;
  /** Kept only for series about the exporter itself. */
  labels: Keys | undefined;
}

export interface Series extends Meanings {
  /** Its line up to the value: the name and the labels. */
  bytes: DataView;
  length: number;
  /** Its labels, with one character per byte. */
  labelBytes: string;
  isOfUse: boolean;
  /** It is of no use, and has read zero on every page so far. */
  isIdle: boolean;
}

/** The comment lines that open a family, and the name that follows them. */
export interface Heading extends KnownText {
  help: string;
}

/** A name, with its HELP line, under which something that Brakelight reads may stand. */
export interface Family {
  name: string;
  help: BeanAttribute | undefined;
  isStatus: boolean;
  /** Named by our own rules. */
  isOurs: boolean;
  fixed: FixedName[] | undefined;
  dialect: Dialect | undefined;
  infer: Tracer | undefined;
  ruled: ReturnType<RuleIndex['familyOf']>;
  /** By the text of the labels, which repeats from poll to poll and from broker to broker. */
  known: Map<string, Series>;
  /** As on the last page of any broker. */
  layout: Layout | undefined;
  heading: Heading | undefined;
}

/** Each endpoint holds on to its own last page, so this only lets brokers share a series. */
const CACHE_BYTES = 10 * 2 ** 20;
/** Roughly what a name or a series takes beside its text, and as much again if it has a meaning. */
const RECORD_BYTES = 300;
const MOST_HELP_TEXTS = 30;
const NONE: Meaning[] = [];

const FIXED = groupBy(
  [...AGENT_NAMES, ...OPENTELEMETRY_NAMES].flatMap((row) =>
    row.names.map((name) => ({ name, row })),
  ),
  ({ name }) => name,
);

function fixedMeanings(rows: FixedName[], labels: Keys): Meaning[] {
  return rows.flatMap(({ metric, where = {}, tags: fixed = {}, factor = 1 }) => {
    const fits = Object.entries(where).every(
      ([key, value]) => (labels.get(plainKey(key)) ?? null) === value,
    );
    const tags = fits && tagsOf(metric, labels, fixed);
    return tags ? meaning({ metric, form: 'value', by: 'name', basis: 'agent', factor }, tags) : [];
  });
}

export const isOfUse = ({ inferred, byRules, labels }: Meanings): boolean =>
  inferred.length > 0 || Boolean(byRules?.length) || labels !== undefined;

/** A slice of a text would keep all of it alive. */
const copyOf = (text: string) => Buffer.from(text, 'latin1').toString('latin1');

/** Without its heading, scanners look a family up again, and so let go of one that is no longer listed. */
function forget(family: Family | undefined): void {
  if (!family) return;
  family.known.clear();
  family.layout = family.heading = undefined;
}

/** Works out what names and series mean under one rule file or none, and remembers it. */
export class Families {
  readonly rules: RuleIndex | undefined;
  private readonly byName = new Map<string, { helpText: string; family: Family | undefined }[]>();
  private cachedBytes = 0;
  private nameBytes = 0;

  constructor(file?: ExporterRules) {
    this.rules = file && new RuleIndex(file);
  }

  named(name: string, helpText = ''): Family | undefined {
    // Which series comes first, and so what HELP says, differs between brokers.
    for (const known of this.byName.get(name) ?? [])
      if (known.helpText === helpText) return known.family;
    const bytes = name.length + helpText.length + RECORD_BYTES;
    this.nameBytes += bytes;
    this.count(bytes);
    const [ownName, ownText] = [copyOf(name), copyOf(helpText)];
    const family = this.describe(ownName, parseHelp(ownText));
    const others = this.byName.get(name) ?? [];
    if (others.length > MOST_HELP_TEXTS) forget(others.shift()?.family);
    this.byName.set(ownName, [...others, { helpText: ownText, family }]);
    return family;
  }

  describe(name: string, help: BeanAttribute | undefined): Family | undefined {
    const isStatus = Object.values(STATUS_NAMES).includes(name);
    // A rule may give an MBean a name that another program uses too.
    const fixed =
      Object.hasOwn(FIXED, name) && !help ? FIXED[name]?.map(({ row }) => row) : undefined;
    const infer = fixed || isStatus ? undefined : inferrerFor(name, help);
    const ruled = isStatus ? undefined : this.rules?.familyOf(name, help);
    if (!isStatus && !fixed && !infer && !ruled?.isWanted) return undefined;
    return {
      name,
      help,
      isStatus,
      isOurs: name.startsWith('brakelight_'),
      fixed,
      dialect: fixed?.[0]?.dialect,
      infer,
      ruled,
      known: new Map(),
      layout: undefined,
      heading: undefined,
    };
  }

  meaningsIn(family: Family, written: Keys): Meanings {
    // In Prometheus an empty label is the same as none.
    const labels = new Map([...written].filter(([, value]) => value));
    const traces = family.infer?.(unfoldLabels(labels)) ?? [];
    const read = (all: Trace[], quoted = true) =>
      all.length > 0 ? all.flatMap((trace) => meaningsOf(trace, quoted)).slice() : NONE;
    const fixed = family.fixed && fixedMeanings(family.fixed, labels);
    const ruled = this.rules && this.byRules(this.rules, family, labels, traces);
    return {
      inferred: fixed ?? read(traces),
      unquoted: !fixed && labels.get('clientid')?.includes('"') ? read(traces, false) : undefined,
      byRules: ruled ? read(ruled) : this.rules && fixed,
      hasQuantile: labels.has('quantile') || labels.has('percentile'),
      labels: family.isStatus ? labels : undefined,
    };
  }

  private byRules(rules: RuleIndex, { name, ruled }: Family, labels: Keys, inferred: Trace[]) {
    const traced = labels.has('objectname') ? undefined : ruled?.trace(labels);
    if (traced) return traced;
    // A rule may be for certain values of a tag, which no probe has.
    const confirmed = inferred.flatMap((trace) => rules.confirm(trace, name, labels) ?? []);
    if (confirmed.length > 0) return confirmed;
    if (labels.has('objectname')) return undefined;
    // Of the rest of a family that they know, only a client with an odd name matters.
    const odd = inferred.filter(
      ({ bean, keys }) => bean.tags.includes('clientId') && keys.size > 0,
    );
    return (
      ruled && [
        ...inferred.filter(({ doubt }) => doubt),
        ...odd.map((trace): Trace => ({ ...trace, doubt: 'folded', spoils: true })),
      ]
    );
  }

  /** `labelBytes` has one character per byte. Undefined if it is not a label set. */
  seriesOf(family: Family, labelBytes: string): Series | undefined {
    const known = family.known.get(labelBytes);
    if (known) return known;
    const bytes = Buffer.from(family.name + labelBytes, 'latin1');
    const labels = parseLabels(bytes.toString('utf8', family.name.length));
    if (!labels) return undefined;
    const meanings = this.meaningsIn(family, labels);
    const { inferred, unquoted, byRules } = meanings;
    const series: Series = {
      inferred,
      unquoted,
      byRules,
      hasQuantile: meanings.hasQuantile,
      labels: meanings.labels,
      bytes: viewOf(bytes),
      length: bytes.length,
      labelBytes: bytes.toString('latin1', family.name.length),
      isOfUse: isOfUse(meanings),
      isIdle: !isOfUse(meanings),
    };
    const copies = 1 + sumBy([inferred, unquoted, byRules], (each) => (each?.length ? 1 : 0));
    this.count((bytes.length + RECORD_BYTES) * copies);
    family.known.set(series.labelBytes, series);
    return series;
  }

  private count(bytes: number): void {
    if ((this.cachedBytes += bytes) <= CACHE_BYTES) return;
    for (const { family } of [...this.byName.values()].flat()) forget(family);
    // Names pile up only where rules fold clients into them.
    if (this.nameBytes > CACHE_BYTES * 0.75) {
      this.byName.clear();
      this.nameBytes = 0;
    }
    this.cachedBytes = this.nameBytes;
  }
}

const withoutRules = new Families();
const byFile = new WeakMap<ExporterRules, Families>();

/** Shared by all endpoints that run the same file. */
export function familiesFor(file?: ExporterRules | null): Families {
  if (!file) return withoutRules;
  const families = byFile.get(file) ?? new Families(file);
  byFile.set(file, families);
  return families;
}
