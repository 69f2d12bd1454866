import { readExceptions, readValue, slotBytes, type FrameFormat } from './frame-format';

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

const [SUM, SECONDS, PEAK, LOW, PEAK_THROTTLE, THROTTLED, CELL_SIZE] = [0, 1, 2, 3, 4, 5, 6];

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
    const stride = slotBytes(frame.format);
    const view = new DataView(frame.dense.buffer, frame.dense.byteOffset, frame.dense.length);
    const exceptions = frame.sparse.length > 0 ? this.exceptionsBySlot(frame) : null;

    for (let series = 0, slot = 0; series < offsets.length; series++) {
      let cell = (offsets[series] ?? 0) + bucket * fields * CELL_SIZE;
      for (let field = 0; field < fields; field++, slot++, cell += CELL_SIZE) {
        const mean = readValue(view, slot * stride, bytes);
        const exception = exceptions?.[slot];
        if (!Number.isNaN(mean)) {
          const seconds = (exception?.seconds ?? frame.seconds) * share;
          add(cells, cell + SUM, mean * seconds);
          add(cells, cell + SECONDS, seconds);
          const peak = statistics > 1 ? readValue(view, slot * stride + bytes, bytes) : mean;
          const low = statistics > 2 ? readValue(view, slot * stride + 2 * bytes, bytes) : mean;
          raise(cells, cell + PEAK, peak);
          if (!((cells[cell + LOW] ?? NaN) <= low)) cells[cell + LOW] = low;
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
      this.cells.fill(NaN, cell + PEAK, cell + PEAK_THROTTLE + 1);
    }
    this.rows.push({ source, id, offset });
    return offset;
  }
}

function add(cells: Float64Array, index: number, amount: number): void {
  cells[index] = (cells[index] ?? 0) + amount;
}

/** Written so that any value replaces NaN. */
function raise(cells: Float64Array, index: number, value: number): void {
  if (!((cells[index] ?? NaN) >= value)) cells[index] = value;
}
