import { isEqual, sumBy } from 'es-toolkit';
import { groupBy } from '@/lib/analysis/group-by';
import { worseSeverity, type Coverage, type Finding, type Spell } from '@/lib/model/finding';
import { MINUTE_MS } from '@/lib/model/time-range';
import { gapAfterMs } from '../coverage';
import { worseOf } from '../spells';
import { idFrom } from '../stable-id';

/** Trouble that held this lately is left open, for the live polls to go on with or to end. */
const HANDED_OVER_MS = 2 * MINUTE_MS;

export interface Seam {
  /** The checks that were made in the stretch, and just after it. */
  coverage: Coverage[];
  /** While one of these holds, a finding of its kind may be part of it. */
  counted: Finding[];
  /** The longest on either side. */
  intervalMs: number;
  clearPolls: number;
  lastPollAt: number;
}

/** Spells of one finding that follow each other in sight. */
export interface Piece {
  finding: Finding;
  spells: Spell[];
  isStored: boolean;
  /** It was cut short where a stored piece begins. */
  runsOn?: boolean;
}

export interface StitchedFinding {
  finding: Finding;
  pieces: Piece[];
}

const firstOf = ({ spells }: Pick<Piece, 'spells'>) => spells[0] as Spell;
export const lastOf = ({ spells }: Pick<Piece, 'spells'>): Spell => spells.at(-1) as Spell;

/** A run's first poll has no rates, so the two sides of a seam can lie this far apart. */
export const seamMs = ({ intervalMs }: Pick<Seam, 'intervalMs'>): number =>
  gapAfterMs(intervalMs) + intervalMs;

function storedPieces(finding: Finding): Piece[] {
  const pieces: Piece[] = [];
  for (const spell of finding.spells) {
    const last = pieces.at(-1);
    if (last && lastOf(last).end !== 'unseen') last.spells.push(spell);
    else pieces.push({ finding, spells: [spell], isStored: true });
  }
  return pieces;
}

/** What is stored stands, so the past gives only what comes before it. */
function pastPiece(finding: Finding, stored: Piece[]): Piece[] {
  const overlapped = stored.find(
    (piece) => firstOf(piece).since <= finding.lastHeldAt && lastOf(piece).until >= finding.since,
  );
  const before = overlapped ? firstOf(overlapped).since : Infinity;
  const spells = finding.spells
    .filter(({ since }) => since < before)
    .map((spell) => (spell.until < before ? spell : { ...spell, until: before - 1 }));
  return spells.length > 0 ? [{ finding, spells, isStored: false, runsOn: !!overlapped }] : [];
}

/** The first poll after the piece that found it gone, if enough did to end it. */
function goneAt(piece: Piece, before: number, seam: Seam): number | null {
  const { coverage, clearPolls } = seam;
  const { kind } = piece.finding;
  const { reach, until: heldAt } = lastOf(piece);
  const within = seam.counted.find(
    (one) => one.kind === kind && one.since <= heldAt + seamMs(seam) && one.lastHeldAt > heldAt,
  );
  const until = within?.lastHeldAt ?? heldAt;
  const couldSee = ({ made, blindSpots }: Coverage) =>
    made.some(
      (check) =>
        check.kind === kind &&
        (check.brokers.length === 0 || reach.brokers.every((id) => check.brokers.includes(id))),
    ) &&
    !blindSpots.some(
      (spot) =>
        spot.essential &&
        spot.kind === kind &&
        (spot.brokers.length === 0 || spot.brokers.some((id) => reach.brokers.includes(id))),
    );
  const looks = coverage
    .filter((run) => run.until > until && run.since < before && couldSee(run))
    .map((run) => {
      const first = run.since > until ? run.since : until + run.intervalMs;
      const last = Math.min(run.until, before - 1);
      return { first, polls: Math.floor((last - first) / run.intervalMs) + 1 };
    });
  return sumBy(looks, ({ polls }) => polls) >= clearPolls ? (looks[0]?.first ?? null) : null;
}

const touches = (earlier: Piece, later: Piece, seam: Seam) =>
  earlier.isStored !== later.isStored &&
  (earlier.runsOn || firstOf(later).since - lastOf(earlier).until <= seamMs(seam));

function isSameTrouble(earlier: Piece, later: Piece, seam: Seam): boolean {
  const [{ end, until }, { since, startSeen }] = [lastOf(earlier), firstOf(later)];
  if (earlier.runsOn) return true;
  if (earlier.isStored === later.isStored)
    return earlier.finding === later.finding && goneAt(earlier, since, seam) === null;
  if (end === 'cleared') return since - until <= seam.clearPolls * seam.intervalMs;
  if (goneAt(earlier, since, seam) !== null) return false;
  const wasOver = (earlier.finding.overBy ?? Infinity) < since;
  return touches(earlier, later, seam) || !(startSeen || wasOver);
}

/** As if no seam had come between the two. */
function runTogether(earlier: Spell[], later: Spell[]): Spell[] {
  const [last, first] = [lastOf({ spells: earlier }), firstOf({ spells: later })];
  const isSameRun =
    last.last.settings === first.last.settings && isEqual(last.subject, first.subject);
  const { runSince, startSeen } = last;
  const [next = first, ...rest] = later.map((spell) =>
    isSameRun && spell.runSince === first.runSince ? { ...spell, runSince, startSeen } : spell,
  );
  const isAlike =
    isSameRun &&
    isEqual([last.severity, last.reach, last.expected], [next.severity, next.reach, next.expected]);
  const joint: Spell[] = isAlike
    ? [{ ...next, since: last.since, worst: worseOf(last.worst, next.worst) }]
    : [{ ...last, end: 'changed', holdsUntil: next.since - 1 }, next];
  return [...earlier.slice(0, -1), ...joint, ...rest];
}

const withEnd = (spells: Spell[], end: 'cleared' | 'unseen'): Spell[] => {
  const last = lastOf({ spells });
  return spells.with(-1, { ...last, end, ...(end === 'cleared' && { holdsUntil: last.until }) });
};

/** A run that has just begun shows trouble as `info` until it has lasted, which this had. */
function asLasting({ spells }: Piece, earlier: Spell[], seam: Seam): Spell[] {
  const first = firstOf({ spells });
  const isYoung = first.severity === 'info' && first.until - first.since < seamMs(seam);
  return isYoung
    ? spells.with(0, { ...first, severity: lastOf({ spells: earlier }).severity })
    : spells;
}

function spellsOf(pieces: Piece[], seam: Seam): Spell[] {
  return pieces.reduce<Spell[]>((spells, piece, index) => {
    const earlier = pieces[index - 1];
    if (!earlier) return piece.spells;
    if (touches(earlier, piece, seam))
      return runTogether(
        spells,
        piece.finding.backfilledUntil || !piece.isStored
          ? piece.spells
          : asLasting(piece, spells, seam),
      );
    const last = lastOf({ spells });
    const holdsUntil = Math.min(last.holdsUntil, firstOf(piece).since - 1);
    return [...spells.with(-1, { ...last, end: 'unseen', holdsUntil }), ...piece.spells];
  }, []);
}

type Ending = Pick<Finding, 'until' | 'overBy' | 'endSeen' | 'spells'>;

/** `nextSince` is when the same trouble came back, if it did. */
function endingOf(pieces: Piece[], nextSince: number, seam: Seam): Ending {
  const last = pieces.at(-1) as Piece;
  const spells = spellsOf(pieces, seam);
  const { until, end } = lastOf(last);
  const { finding } = last;
  const asItWas = {
    until: finding.until,
    overBy: finding.overBy,
    endSeen: finding.endSeen,
    spells,
  };
  const isItsEnd = until >= finding.lastHeldAt;
  if (isItsEnd && finding.until !== null && (end === 'cleared' || !last.isStored)) return asItWas;

  const overBy = goneAt(last, nextSince, seam);
  if (overBy !== null) {
    const endSeen = overBy - until <= seamMs(seam);
    return { until, overBy, endSeen, spells: withEnd(spells, endSeen ? 'cleared' : 'unseen') };
  }
  const isLatest = nextSince === Infinity;
  if (last.isStored && isItsEnd && (isLatest || finding.until !== null)) return asItWas;
  const stored = pieces.findLast(({ isStored }) => isStored)?.finding;
  const isRecent = seam.lastPollAt - until <= HANDED_OVER_MS + seamMs(seam);
  const staysOpen = isLatest && (stored?.until === null || (isRecent && end === null));
  if (staysOpen) return { until: null, overBy: null, endSeen: false, spells };
  const knownOver = [stored?.overBy ?? 0, nextSince].find((at) => at > until && at < Infinity);
  return { until, overBy: knownOver ?? null, endSeen: false, spells: withEnd(spells, 'unseen') };
}

/** A link, once made, lasts. One from before a piece holds from its start. */
function linksOf(pieces: Piece[]): Finding['linked'] {
  const linked: Finding['linked'] = [];
  for (const piece of pieces) {
    const [{ since }, { until }] = [firstOf(piece), lastOf(piece)];
    const isItsEnd = until >= piece.finding.lastHeldAt || !piece.isStored;
    for (const link of piece.finding.linked.filter(({ at }) => isItsEnd || at <= until)) {
      const last = linked.at(-1);
      const causeId = link.causeId ?? last?.causeId ?? null;
      const incidentId = link.incidentId ?? last?.incidentId ?? null;
      const at = Math.max(link.at, since, last?.at ?? 0);
      if (last?.at === at) linked.pop();
      linked.push({ at, causeId, incidentId });
    }
  }
  return linked;
}

/** Alerts and links name what a live poll has seen, so that keeps its id. */
export const isSeenLive = ({ lastHeldAt, backfilledUntil = 0 }: Finding): boolean =>
  lastHeldAt > backfilledUntil;

function findingOf(pieces: Piece[], ending: Ending, takenIds: Set<string>): Finding {
  const { spells } = ending;
  const [{ since }, last] = [firstOf(ending), lastOf(ending)];
  const { finding } = pieces.at(-1) as Piece;
  const stored = pieces.filter(({ isStored }) => isStored).map((piece) => piece.finding);
  const candidates = [...stored.filter(isSeenLive).reverse(), ...stored, finding];
  const id = candidates.find((one) => !takenIds.has(one.id))?.id ?? idFrom(finding.id, since);
  takenIds.add(id);
  const backfilledUntil = Math.max(
    ...pieces.map((piece) =>
      Math.min(
        lastOf(piece).until,
        piece.isStored ? (piece.finding.backfilledUntil ?? 0) : Infinity,
      ),
    ),
  );
  const linked = linksOf(pieces);
  return {
    ...finding,
    ...ending,
    ...(last.until < finding.lastHeldAt && { subject: last.subject, reach: last.reach }),
    id,
    since,
    lastHeldAt: last.until,
    severity: spells.map(({ severity }) => severity).reduce(worseSeverity),
    expected: spells.every(({ expected }) => expected),
    causeId: linked.at(-1)?.causeId ?? null,
    incidentId: linked.at(-1)?.incidentId ?? null,
    linked,
    backfilledUntil: backfilledUntil >= since ? backfilledUntil : undefined,
  };
}

/** Joins the spells that were cut at the stretch's end, where no stored finding followed. */
const mended = (piece: Piece): Piece => ({
  ...piece,
  spells: piece.spells.reduce<Spell[]>(
    (spells, spell) =>
      spells.at(-1)?.end === 'changed' ? runTogether(spells, [spell]) : [...spells, spell],
    [],
  ),
});

function stitchKey(stored: Finding[], past: Finding[], seam: Seam): StitchedFinding[] {
  const bySince = (a: Piece, b: Piece) => firstOf(a).since - firstOf(b).since;
  const known = stored.flatMap(storedPieces).sort(bySince);
  const added = past.flatMap((finding) => pastPiece(finding, known)).map(mended);
  const troubles: Piece[][] = [];
  for (const piece of [...known, ...added].sort(bySince)) {
    const trouble = troubles.at(-1);
    const earlier = trouble?.at(-1);
    if (earlier && isSameTrouble(earlier, piece, seam)) trouble?.push(piece);
    else troubles.push([piece]);
  }
  const takenIds = new Set<string>();
  return troubles.map((pieces, index) => {
    const next = troubles[index + 1]?.[0];
    const ending = endingOf(pieces, next ? firstOf(next).since : Infinity, seam);
    const { finding } = pieces[0] as Piece;
    const isUntouched =
      pieces.every((piece) => piece.isStored && piece.finding === finding) &&
      isEqual({ ...finding, ...ending }, finding);
    if (isUntouched) takenIds.add(finding.id);
    return { pieces, finding: isUntouched ? finding : findingOf(pieces, ending, takenIds) };
  });
}

/**
 * The findings as one unbroken run would have made them: joined where a trouble crosses a seam,
 * and ended or parted where the stretch shows that one was over while it was out of sight.
 */
export function stitchFindings(stored: Finding[], past: Finding[], seam: Seam): StitchedFinding[] {
  const isStored = new Set(stored);
  return [...groupBy([...stored, ...past], ({ key }) => key).values()].flatMap((ofKey) =>
    stitchKey(
      ofKey.filter((finding) => isStored.has(finding)),
      ofKey.filter((finding) => !isStored.has(finding)),
      seam,
    ),
  );
}
