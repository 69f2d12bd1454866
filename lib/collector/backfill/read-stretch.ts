import { setImmediate } from 'node:timers/promises';
import { isAdvisory } from '@/lib/causes/causes';
import { isCounted } from '@/lib/diagnosis/past/counted';
import { createStretchRecorder, type JudgedStretch } from '@/lib/diagnosis/past/judged-stretch';
import { LEAD_IN_MS, type BegunStretch, type Stretch } from '@/lib/model/backfill';
import type { ClusterSettings } from '@/lib/model/cluster-settings';
import type { Finding, Judgement } from '@/lib/model/finding';
import type { RawPoll } from '@/lib/model/raw-poll';
import { HOUR_MS, MINUTE_MS } from '@/lib/model/time-range';
import { createPeriodPacker, type PastPeriod } from '@/lib/store/past/past-samples';
import { createPipeline } from '../pipeline';
import { withoutOverlap } from '../without-overlap';
import { isRecent } from './plan';

/** Read after a stretch, to confirm what began on its last polls and to see the end of what was fading. */
const LEAD_OUT_MS = 5 * MINUTE_MS;
/** For the last hour, which somebody is waiting for. */
const HURRIED_LEAD_IN_MS = 10 * MINUTE_MS;
/** After this long, the rules themselves take trouble for a broker's new normal. */
const FURTHEST_FOLLOWED_MS = 6 * HOUR_MS;

export interface StretchReading {
  settings: ClusterSettings;
  stretch: BegunStretch;
  lastPollAt: number;
  /** The end of the backfilled time that follows the stretch; its own end if there is none. */
  backfilledTo: number;
  polls(range: Stretch): AsyncIterable<RawPoll>;
  write(period: PastPeriod): Promise<void>;
  /** The findings that are stored for that time. */
  storedIn(range: Stretch): Promise<Finding[]>;
}

export interface ReadStretch {
  judged: JudgedStretch;
  /** From the polls after the stretch, which are not written. */
  measurements: Judgement['measurements'];
  readTo: number;
}

/** Judges a stretch from its lead-in on, and writes the samples that are not stored yet. */
export async function readStretch(reading: StretchReading): Promise<ReadStretch> {
  const { settings, stretch } = reading;
  const { from, to, writtenTo, countedUntil, hasBlindPolls } = stretch;
  const pipeline = createPipeline(settings.diagnosis, settings.limits, null, settings.name);
  const recorder = createStretchRecorder(stretch);
  const packer = createPeriodPacker();
  const later: Judgement['measurements'] = [];

  async function read(range: Stretch) {
    for await (const poll of reading.polls(range)) {
      const batch = withoutOverlap(pipeline.process(poll), countedUntil);
      const { at, judgement } = batch;
      const isNews = !hasBlindPolls || batch.nodes.some(({ status }) => status === 'read');
      recorder.add(at, judgement, isNews);
      const measurements = judgement.measurements.filter((one) => one.measurement.at >= from);
      if (at >= to) later.push(...measurements);
      else if (at >= writtenTo && isNews) {
        // A live poll of the same moment may have stored a frame of the same series.
        const full = packer.add({ ...batch, at: hasBlindPolls ? at + 1 : at }, measurements);
        if (full) await reading.write(full);
      }
      // Live polls and pages have their turn.
      await setImmediate();
    }
  }

  /** Trouble that filled the next stretch's lead-in was taken there for what is usual. */
  async function goesOnUnnoticed(readTo: number) {
    const open = recorder
      .result()
      .findings.filter(({ kind, until }) => until === null && !isAdvisory(kind));
    if (open.length === 0) return false;
    const stored = await reading.storedIn({ from: to, to: readTo });
    return open.some((finding) =>
      stored.every(
        ({ kind, key }) => key !== finding.key && !(kind === finding.kind && isCounted(finding)),
      ),
    );
  }

  const leadInMs = isRecent(stretch, reading.lastPollAt) ? HURRIED_LEAD_IN_MS : LEAD_IN_MS;
  let readTo = Math.max(to, Math.min(to + LEAD_OUT_MS, reading.lastPollAt + 1));
  await read({ from: from - leadInMs, to: readTo });
  const last = packer.take();
  if (last) await reading.write(last);

  const furthest = Math.min(reading.backfilledTo, to + FURTHEST_FOLLOWED_MS);
  while (readTo < furthest && (await goesOnUnnoticed(readTo))) {
    const more = { from: readTo, to: Math.min(furthest, readTo + LEAD_IN_MS) };
    await read(more);
    readTo = more.to;
  }
  const judged = recorder.result();
  const kept = new Set(judged.findings.map(({ id }) => id));
  return { judged, readTo, measurements: later.filter(({ findingId }) => kept.has(findingId)) };
}
