import { omit } from 'es-toolkit';
import type { Trouble } from '@/lib/causes/cause';
import { CAUSES, isAdvisory } from '@/lib/causes/causes';
import type { DiagnosisSettings } from '@/lib/model/cluster-settings';
import {
  worseSeverity,
  type Finding,
  type FindingLinks,
  type Judgement,
  type Measurement,
  type Spell,
} from '@/lib/model/finding';
import { pollWeight, USUAL_INTERVAL_MS } from '@/lib/model/sparse-polls';
import { MINUTE_MS } from '@/lib/model/time-range';
import { freshForMs, gapAfterMs } from './coverage';
import { isExpected, type Seen } from './judges';
import { beginSpell, differs, grainMs, hasGrown, hasNewSettings, widen, worseOf } from './spells';
import { stableId } from './stable-id';

/** An advisory may stand for months, so it is not stored again on every poll. */
const ADVISORY_REFRESH_MS = MINUTE_MS;
const ADVISORY_GRAINS = 6;

interface Track {
  finding: Finding;
  /** The latest. */
  spell: Spell;
  confirmed: boolean;
  /** It is shown as `info`, and has yet to last. */
  tentative: boolean;
  heldPolls: number;
  absentPolls: number;
  firstAbsentAt: number;
  inSightAt: number;
  storedAt: number;
  kept: Measurement | null;
  /** Kept before it was confirmed, and stored once it is. */
  unstored: Measurement[];
  /** The config has marked it as expected since it began, so it starts anew as that. */
  excused?: boolean;
}

interface JudgedPoll {
  /** What tells this cluster from every other. */
  cluster: string;
  at: number;
  intervalMs: number;
  seen: Seen[];
  /** This poll looked wherever it reaches. */
  wasChecked: (trouble: Trouble) => boolean;
  /** The same, or the last look still stands, as while a scrape is under way. */
  isInSight: (trouble: Trouble) => boolean;
  /** How many polls this sight of it stands for. */
  pollsSpanned: (trouble: Trouble) => number;
  /** How long ago the scrapes that show it were made. */
  lagsOf: (seen: Seen) => Pick<Finding, 'lagMs' | 'endLagMs'>;
  /** The polls before this one would have seen it. */
  wasInSight: (trouble: Trouble) => boolean;
}

export function link(
  finding: Finding,
  links: Partial<FindingLinks>,
  at: number,
  changed: Set<Finding>,
) {
  const { causeId, incidentId } = { ...finding, ...links };
  if (causeId === finding.causeId && incidentId === finding.incidentId) return;
  const linked = [...finding.linked.filter((one) => one.at < at), { at, causeId, incidentId }];
  changed.add(Object.assign(finding, { causeId, incidentId, linked }));
}

const asInfo = (seen: Seen): Seen => ({ ...seen, severity: 'info' });

const trackOf = (finding: Finding, spell: Spell): Track => ({
  finding,
  spell,
  confirmed: false,
  tentative: false,
  heldPolls: 0,
  absentPolls: 0,
  firstAbsentAt: 0,
  inSightAt: spell.until,
  storedAt: 0,
  kept: null,
  unstored: [],
});

function begin(one: Seen, { cluster, wasInSight, lagsOf }: JudgedPoll): Track {
  const seen = one.confirmed === 'as-info' ? asInfo(one) : one;
  const trouble = omit(seen, ['measurement', 'confirmed', 'lastedMs']);
  const spell = beginSpell(seen, wasInSight(seen));
  const finding: Finding = {
    ...trouble,
    id: stableId(cluster, seen.key, seen.since),
    ...lagsOf(seen),
    lastHeldAt: seen.since,
    until: null,
    overBy: null,
    endSeen: false,
    causeId: null,
    incidentId: null,
    linked: [],
    spells: [spell],
  };
  return trackOf(finding, spell);
}

/** Turns what the causes see in each poll into findings and their spells. */
export function createFindingTracker(settings: DiagnosisSettings, remembered: Finding[]) {
  const { confirmPolls, clearPolls } = settings.thresholds;
  const tracks = new Map<string, Track>();

  /** Goes on from the open findings as they are stored. `lastAt` is the last poll that was judged here. */
  function adopt(findings: Finding[], lastAt: number) {
    const earlier = new Map([...tracks].filter(([, { confirmed }]) => confirmed));
    for (const key of earlier.keys()) tracks.delete(key);
    for (const stored of findings) {
      const last = stored.spells.at(-1);
      if (stored.until !== null || !last) continue;
      const spell = { ...last };
      const finding = { ...stored, spells: [spell] };
      const track = earlier.get(stored.key) ?? {
        ...trackOf(finding, spell),
        confirmed: true,
        heldPolls: spell.severity === 'info' ? 1 : confirmPolls,
        excused: !stored.expected && isExpected(stored, settings.expected),
      };
      // What a backfill saw up to the first live poll has not been out of sight since.
      const isHandedOver = spell.until === stored.backfilledUntil;
      const inSightAt = Math.max(track.inSightAt, isHandedOver ? lastAt : 0);
      const heldPolls = Math.max(track.heldPolls, spell.severity === 'info' ? 1 : confirmPolls);
      const tentative = track.tentative && heldPolls < confirmPolls;
      tracks.set(stored.key, { ...track, finding, spell, inSightAt, heldPolls, tentative });
    }
  }
  adopt(remembered, 0);

  /** A spell that has been stored stays as it was, but for the polls that it takes to confirm a finding. */
  function nextSpell(track: Track, seen: Seen, { at, intervalMs, wasInSight }: JudgedPoll): Spell {
    const { spell, finding } = track;
    if (spell.end) return beginSpell(seen, track.absentPolls > 0 && wasInSight(seen));
    const isYoung =
      track.heldPolls <= confirmPolls &&
      at - finding.since <= confirmPolls * gapAfterMs(intervalMs);
    const confirmMs = confirmPolls * Math.min(intervalMs, USUAL_INTERVAL_MS);
    const isDue = at - spell.since >= Math.max(grainMs(at - finding.since), confirmMs);
    const changes = !isYoung && (hasGrown(spell, seen) || (isDue && differs(spell, seen)));
    if (changes || (track.confirmed && hasNewSettings(spell, seen))) {
      Object.assign(spell, { end: 'changed', holdsUntil: at - 1 });
      return beginSpell(seen, true, spell);
    }
    if (!isYoung) return spell;
    const severity = worseSeverity(spell.severity, seen.severity);
    return Object.assign(spell, {
      severity,
      subject: seen.subject,
      reach: widen(spell.reach, seen.reach),
    });
  }

  /** Returns whether the finding needs storing. */
  function hold(track: Track, one: Seen, poll: JudgedPoll): boolean {
    const { finding } = track;
    const { at, intervalMs } = poll;
    const [cause, advisory] = [CAUSES[one.kind], isAdvisory(one.kind)];
    track.heldPolls += poll.pollsSpanned(one);
    const sustained = track.heldPolls >= confirmPolls;
    track.tentative = !sustained && (track.tentative || one.confirmed === 'as-info');
    const least = sustained ? cause.escalatesTo : 'info';
    const seen = track.tentative
      ? asInfo(one)
      : { ...one, severity: worseSeverity(one.severity, least) };
    const spell = nextSpell(track, seen, poll);
    if (spell !== track.spell) finding.spells.push(spell);

    const { measurement } = seen;
    const { kept } = track;
    const grain = grainMs(at - finding.since) * (advisory ? ADVISORY_GRAINS : 1);
    const keeps =
      !kept ||
      spell.since === at ||
      at - kept.at >= grain ||
      measurement.intensity > 2 * kept.intensity;
    if (keeps) track.unstored.push((track.kept = measurement));
    if (keeps || !advisory)
      Object.assign(spell, { last: measurement, worst: worseOf(spell.worst, measurement) });
    spell.until = at;
    spell.holdsUntil = at + freshForMs(intervalMs) + (advisory ? ADVISORY_REFRESH_MS : 0);

    const unchecked = finding.reach.brokers.filter(
      (id) =>
        !seen.reach.brokers.includes(id) &&
        !poll.wasChecked({ ...finding, reach: { ...finding.reach, brokers: [id] } }),
    );
    Object.assign(finding, {
      lastHeldAt: at,
      severity: worseSeverity(finding.severity, seen.severity),
      subject: seen.subject,
      reach: widen(seen.reach, { ...seen.reach, brokers: unchecked }),
      expected: finding.expected && seen.expected,
    });
    Object.assign(track, { spell, absentPolls: 0, inSightAt: at });
    track.confirmed ||= sustained || one.confirmed !== 'once-sustained';
    if (advisory && !keeps && at - track.storedAt < ADVISORY_REFRESH_MS) return false;
    track.storedAt = at;
    return track.confirmed;
  }

  function end({ finding, spell }: Track, overBy: number) {
    tracks.delete(finding.key);
    if (!spell.end) Object.assign(spell, { end: 'cleared', holdsUntil: spell.until });
    Object.assign(finding, { until: finding.lastHeldAt, overBy, endSeen: spell.end === 'cleared' });
  }

  /** For a poll that did not see it. Returns whether the finding needs storing. */
  function miss(track: Track, { at, intervalMs, wasChecked, isInSight }: JudgedPoll): boolean {
    const { finding, spell } = track;
    if (wasChecked(finding)) {
      if (track.absentPolls === 0) track.firstAbsentAt = at;
      track.absentPolls += pollWeight(intervalMs, clearPolls);
      if (track.tentative) track.heldPolls = 0;
      if (!track.confirmed || track.absentPolls >= clearPolls) {
        end(track, spell.end ? at : track.firstAbsentAt);
        return track.confirmed;
      }
    }
    if (spell.end) return false;
    const inSight = isInSight(finding);
    if (inSight) track.inSightAt = at;
    else if (spell.holdsUntil < at) return false;
    spell.holdsUntil = inSight ? at + freshForMs(intervalMs) : at - 1;
    return track.confirmed;
  }

  return {
    adopt,

    find(key: string): Finding | undefined {
      const track = tracks.get(key);
      return track?.confirmed ? track.finding : undefined;
    },

    open: (): Finding[] =>
      [...tracks.values()].filter(({ confirmed }) => confirmed).map(({ finding }) => finding),

    follows: (kind: Finding['kind']): boolean =>
      [...tracks.values()].some(({ finding }) => finding.kind === kind),

    isTentative: ({ key }: Finding): boolean => tracks.get(key)?.tentative ?? false,

    /** The findings that changed are live objects: copy them before they leave. */
    update(poll: JudgedPoll) {
      const changed = new Set<Finding>();
      const measurements: Judgement['measurements'] = [];
      for (const track of tracks.values()) {
        const { finding, spell, confirmed } = track;
        if (confirmed) finding.spells = [spell];
        if (spell.end || poll.at - track.inSightAt <= gapAfterMs(poll.intervalMs)) continue;
        spell.end = 'unseen';
        track.absentPolls = 0;
        if (confirmed) changed.add(finding);
        else tracks.delete(finding.key);
      }
      for (const seen of poll.seen) {
        const known = tracks.get(seen.key);
        if (known?.excused) {
          end(known, poll.at);
          changed.add(known.finding);
        }
        const track = tracks.get(seen.key) ?? {
          ...begin(seen, poll),
          confirmed: Boolean(known),
        };
        tracks.set(seen.key, track);
        if (!hold(track, seen, poll)) continue;
        changed.add(track.finding);
        const findingId = track.finding.id;
        measurements.push(
          ...track.unstored.splice(0).map((measurement) => ({ findingId, measurement })),
        );
      }
      for (const track of tracks.values()) {
        if (track.finding.lastHeldAt !== poll.at && miss(track, poll)) changed.add(track.finding);
      }
      return { changed, measurements };
    },
  };
}
