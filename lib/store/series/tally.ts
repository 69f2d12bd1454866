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

export interface TallyRow<Key = unknown> {
  source: number;
  id: number;
  key: Key;
  /** Stands for `id` within one tally. A small number is a much quicker key. */
  series: number;
  offset: number;
}

/** What names each series of a list. One without a key is not wanted, and gets no row. */
export type KeysByPlace<Key> = readonly (Key | undefined)[];

/** Slots of a frame whose cells follow one another too. */
interface Run {
  slot: number;
  slots: number;
  offset: number;
}

/** Where a list's series have their rows. */
interface Places {
  offsets: number[];
  runs: Run[];
}

/** The number and the offset of a series that is not wanted. */
const NO_ROW = -1;

const SUM = 0;
const SECONDS = 1;
const PEAK = 2;
const LOW = 3;
const PEAK_THROTTLE = 4;
const THROTTLED = 5;
const CELL_SIZE = 6;

/** Adds up frames of any tier, by source, series and bucket. Lists, charts and folds all use it. */
export class Tally<Key = unknown> {
  readonly rows: TallyRow<Key>[] = [];
  private cells = new Float64Array(0);
  private readonly seriesById = new Map<number, number>();
  private readonly seriesByList = new Map<
    FrameList,
    { keys: KeysByPlace<Key>; numbers: number[] }
  >();
  private readonly sources = new Map<
    number,
    { offsets: Map<number, number>; lists: Map<FrameList, Places> }
  >();

  constructor(
    private readonly fields: number,
    private readonly buckets = 1,
    private readonly keysIn = ({ ids }: FrameList) =>
      ids as KeysByPlace<unknown> as KeysByPlace<Key>,
  ) {}

  /** `share` is the part of the frame's time that falls into this bucket. */
  add(frame: Frame, bucket = 0, share = 1): void {
    const { offsets, runs } = this.placesOf(frame);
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
      if (place === undefined || offsets[place] === NO_ROW) continue;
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
    for (const run of runs) {
      let cell = run.offset + bucketOffset;
      const end = (run.slot + run.slots) * statistics;
      for (let at = run.slot * statistics; at < end; at += statistics, cell += CELL_SIZE) {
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
  measuredRows(): TallyRow<Key>[] {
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
    if (!known) this.sources.set(source, (known = { offsets: new Map(), lists: new Map() }));
    let places = known.lists.get(list);
    if (places) return places;

    const { fields, rows, rowSize } = this;
    const firstNew = rows.length * rowSize;
    places = { offsets: [], runs: [] };
    let run: Run | undefined;
    const { keys, numbers } = this.seriesOf(list);
    for (const series of numbers) {
      const place = places.offsets.length;
      let offset = series === NO_ROW ? NO_ROW : known.offsets.get(series);
      if (offset === undefined) {
        known.offsets.set(series, (offset = rows.length * rowSize));
        rows.push({
          source,
          id: list.ids[place] as number,
          key: keys[place] as Key,
          series,
          offset,
        });
      }
      places.offsets.push(offset);
      if (offset === NO_ROW) run = undefined;
      else if (run && run.offset + run.slots * CELL_SIZE === offset) run.slots += fields;
      else places.runs.push((run = { slot: place * fields, slots: fields, offset }));
    }
    this.addCells(firstNew, rows.length * rowSize);
    known.lists.set(list, places);
    return places;
  }

  private seriesOf(list: FrameList) {
    const known = this.seriesByList.get(list);
    if (known) return known;
    const { seriesById } = this;
    const keys = this.keysIn(list);
    const numbers = list.ids.map((id, place) => {
      if (keys[place] === undefined) return NO_ROW;
      let series = seriesById.get(id);
      if (series === undefined) seriesById.set(id, (series = seriesById.size));
      return series;
    });
    this.seriesByList.set(list, { keys, numbers });
    return { keys, numbers };
  }

  private addCells(start: number, end: number): void {
    if (end > this.cells.length) {
      const grown = new Float64Array(Math.max(end, 2 * this.cells.length));
      grown.set(this.cells);
      this.cells = grown;
    }
    const { cells } = this;
    for (let cell = start; cell < end; cell += CELL_SIZE) {
      cells[cell + PEAK] = cells[cell + LOW] = cells[cell + PEAK_THROTTLE] = NaN;
    }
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
