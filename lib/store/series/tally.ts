import { readExceptions, readValues, type FrameFormat } from './frame-format';

/** The series that a frame was read for. */
export interface FrameList {
  ids: number[];
  /** From a place in the stored list to its place in `ids`; null where the frame was read whole. */
  places: Map<number, number> | null;
}

export interface Frame {
  at: number;
  source: number;
  seconds: number;
  list: FrameList;
  format: FrameFormat;
  /** Holds the exceptions from `sparseStart`, and the values from `denseStart`. */
  view: DataView;
  sparseStart: number;
  denseStart: number;
}

/** One field of one series over some time. NaN means not measured. */
export interface Cell {
  /** Of value times seconds. */
  sum: number;
  seconds: number;
  peak: number;
  low: number;
  peakThrottleMs: number;
  throttledSeconds: number;
}

export interface TallyRow {
  source: number;
  id: number;
  offset: number;
}

/** Where a list's series have their rows. */
interface Places {
  offsets: number[];
  /** Their cells follow one another, and are then added up twice as fast. */
  isOneRun: boolean;
}

const SUM = 0;
const SECONDS = 1;
const PEAK = 2;
const LOW = 3;
const PEAK_THROTTLE = 4;
const THROTTLED = 5;
const CELL_SIZE = 6;

/** Adds up frames of any tier, by source, series and bucket. Lists, charts and folds all use it. */
export class Tally {
  readonly rows: TallyRow[] = [];
  private cells = new Float64Array(0);
  private readonly sources = new Map<
    number,
    { offsets: Map<number, number>; lists: WeakMap<FrameList, Places> }
  >();

  constructor(
    private readonly fields: number,
    private readonly buckets = 1,
  ) {}

  /** `share` is the part of the frame's time that falls into this bucket. */
  add(frame: Frame, bucket = 0, share = 1): void {
    const { offsets, isOneRun } = this.placesOf(frame);
    const { fields, cells } = this;
    const { bytes, statistics } = frame.format;
    const slots = offsets.length * fields;
    const values = readValues(frame.view, frame.denseStart, slots * statistics, bytes);
    const peakAt = statistics > 1 ? 1 : 0;
    const lowAt = statistics > 2 ? 2 : 0;
    const bucketOffset = bucket * fields * CELL_SIZE;

    for (const exception of readExceptions(frame.view, frame.sparseStart, frame.denseStart)) {
      const [stored, field] = [Math.floor(exception.slot / fields), exception.slot % fields];
      const place = frame.list.places ? frame.list.places.get(stored) : stored;
      if (place === undefined) continue;
      const cell = (offsets[place] as number) + bucketOffset + field * CELL_SIZE;
      const at = (place * fields + field) * statistics;
      const [mean = NaN, peak = NaN, low = NaN] = [
        values[at],
        values[at + peakAt],
        values[at + lowAt],
      ];
      if (!Number.isNaN(mean)) addValue(cells, cell, mean, peak, low, exception.seconds * share);
      // The loop below then passes it by.
      values[at] = NaN;
      if (Number.isNaN(exception.peakThrottleMs)) continue;
      addThrottle(cells, cell, exception.peakThrottleMs, exception.throttledSeconds * share);
    }

    const seconds = frame.seconds * share;
    const runSlots = isOneRun ? slots : fields;
    for (let run = 0, at = 0; at < slots * statistics; run++) {
      let cell = (offsets[run] as number) + bucketOffset;
      for (let left = runSlots; left > 0; left--, at += statistics, cell += CELL_SIZE) {
        const mean = values[at] as number;
        if (Number.isNaN(mean)) continue;
        addValue(
          cells,
          cell,
          mean,
          values[at + peakAt] as number,
          values[at + lowAt] as number,
          seconds,
        );
        if (Number.isNaN(cells[cell + PEAK_THROTTLE])) cells[cell + PEAK_THROTTLE] = 0;
      }
    }
  }

  cell(row: TallyRow, field = 0, bucket = 0): Cell {
    const { cells } = this;
    const cell = row.offset + (bucket * this.fields + field) * CELL_SIZE;
    return {
      sum: cells[cell + SUM] ?? 0,
      seconds: cells[cell + SECONDS] ?? 0,
      peak: cells[cell + PEAK] ?? NaN,
      low: cells[cell + LOW] ?? NaN,
      peakThrottleMs: cells[cell + PEAK_THROTTLE] ?? NaN,
      throttledSeconds: cells[cell + THROTTLED] ?? 0,
    };
  }

  /** A field's cell in every bucket. */
  line(row: TallyRow, field = 0): Cell[] {
    return Array.from({ length: this.buckets }, (_, bucket) => this.cell(row, field, bucket));
  }

  /** A list keeps the place of a series that has gone, so a row may hold nothing. */
  measuredRows(): TallyRow[] {
    const { cells, rowSize } = this;
    return this.rows.filter(({ offset }) => {
      for (let cell = offset; cell < offset + rowSize; cell += CELL_SIZE) {
        if (cells[cell + SECONDS] || !Number.isNaN(cells[cell + PEAK_THROTTLE])) return true;
      }
      return false;
    });
  }

  private get rowSize(): number {
    return this.buckets * this.fields * CELL_SIZE;
  }

  private placesOf({ source, list }: Frame): Places {
    let known = this.sources.get(source);
    if (!known) this.sources.set(source, (known = { offsets: new Map(), lists: new WeakMap() }));
    let places = known.lists.get(list);
    if (places) return places;

    const offsets = list.ids.map((id) => {
      let offset = known.offsets.get(id);
      if (offset === undefined) known.offsets.set(id, (offset = this.addRow(source, id)));
      return offset;
    });
    const step = this.fields * CELL_SIZE;
    const isOneRun = offsets.every((offset, index) => offset - index * step === offsets[0]);
    known.lists.set(list, (places = { offsets, isOneRun }));
    return places;
  }

  private addRow(source: number, id: number): number {
    const offset = this.rows.length * this.rowSize;
    const end = offset + this.rowSize;
    if (end > this.cells.length) {
      const grown = new Float64Array(2 * end);
      grown.set(this.cells);
      this.cells = grown;
    }
    for (let cell = offset; cell < end; cell += CELL_SIZE) {
      for (let part = PEAK; part <= PEAK_THROTTLE; part++) this.cells[cell + part] = NaN;
    }
    this.rows.push({ source, id, offset });
    return offset;
  }
}

/** The comparisons here are written so that any value replaces NaN. */
function addValue(
  cells: Float64Array,
  cell: number,
  mean: number,
  peak: number,
  low: number,
  seconds: number,
): void {
  cells[cell + SUM] = (cells[cell + SUM] as number) + mean * seconds;
  cells[cell + SECONDS] = (cells[cell + SECONDS] as number) + seconds;
  if (!((cells[cell + PEAK] as number) >= peak)) cells[cell + PEAK] = peak;
  if (!((cells[cell + LOW] as number) <= low)) cells[cell + LOW] = low;
}

function addThrottle(cells: Float64Array, cell: number, peakMs: number, seconds: number): void {
  cells[cell + THROTTLED] = (cells[cell + THROTTLED] as number) + seconds;
  if (!((cells[cell + PEAK_THROTTLE] as number) >= peakMs)) cells[cell + PEAK_THROTTLE] = peakMs;
}
