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
  dense: Buffer;
  sparse: Buffer;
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
    { offsets: Map<number, number>; lists: WeakMap<FrameList, number[]> }
  >();

  constructor(
    private readonly fields: number,
    private readonly buckets = 1,
  ) {}

  /** `share` is the part of the frame's time that falls into this bucket. */
  add(frame: Frame, bucket = 0, share = 1): void {
    const offsets = this.offsetsOf(frame);
    const { fields, cells } = this;
    const { bytes, statistics } = frame.format;
    const values = readValues(frame.dense, bytes);
    const peakAt = statistics > 1 ? 1 : 0;
    const lowAt = statistics > 2 ? 2 : 0;
    const usualSeconds = frame.seconds * share;
    const bucketOffset = bucket * fields * CELL_SIZE;
    const exceptions = frame.sparse.length > 0 ? this.exceptionsBySlot(frame) : null;

    for (let series = 0, slot = 0; series < offsets.length; series++) {
      let cell = (offsets[series] as number) + bucketOffset;
      for (let field = 0; field < fields; field++, slot++, cell += CELL_SIZE) {
        const mean = values[slot * statistics] as number;
        const exception = exceptions === null ? undefined : exceptions[slot];
        if (!Number.isNaN(mean)) {
          const seconds = exception ? exception.seconds * share : usualSeconds;
          add(cells, cell + SUM, mean * seconds);
          add(cells, cell + SECONDS, seconds);
          raise(cells, cell + PEAK, values[slot * statistics + peakAt] as number);
          lower(cells, cell + LOW, values[slot * statistics + lowAt] as number);
          if (!exception) raise(cells, cell + PEAK_THROTTLE, 0);
        }
        if (exception && !Number.isNaN(exception.peakThrottleMs)) {
          raise(cells, cell + PEAK_THROTTLE, exception.peakThrottleMs);
          add(cells, cell + THROTTLED, exception.throttledSeconds * share);
        }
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
    return this.rows.filter(({ offset }) => {
      for (let cell = offset; cell < offset + this.rowSize; cell += CELL_SIZE) {
        if (this.cells[cell + SECONDS] || !Number.isNaN(this.cells[cell + PEAK_THROTTLE]))
          return true;
      }
      return false;
    });
  }

  private get rowSize(): number {
    return this.buckets * this.fields * CELL_SIZE;
  }

  private exceptionsBySlot({ sparse, list }: Frame) {
    const bySlot = new Array<ReturnType<typeof readExceptions>[number] | undefined>(
      list.ids.length * this.fields,
    );
    for (const exception of readExceptions(sparse)) {
      const stored = Math.floor(exception.slot / this.fields);
      const place = list.places ? list.places.get(stored) : stored;
      if (place !== undefined)
        bySlot[place * this.fields + (exception.slot % this.fields)] = exception;
    }
    return bySlot;
  }

  private offsetsOf({ source, list }: Frame): number[] {
    let known = this.sources.get(source);
    if (!known) this.sources.set(source, (known = { offsets: new Map(), lists: new WeakMap() }));
    const { offsets, lists } = known;
    let result = lists.get(list);
    if (!result) {
      result = list.ids.map((id) => {
        let offset = offsets.get(id);
        if (offset === undefined) offsets.set(id, (offset = this.addRow(source, id)));
        return offset;
      });
      lists.set(list, result);
    }
    return result;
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

function add(cells: Float64Array, index: number, amount: number): void {
  cells[index] = (cells[index] as number) + amount;
}

/** Both are written so that any value replaces NaN. */
function raise(cells: Float64Array, index: number, value: number): void {
  if (!((cells[index] as number) >= value)) cells[index] = value;
}

function lower(cells: Float64Array, index: number, value: number): void {
  if (!((cells[index] as number) <= value)) cells[index] = value;
}
