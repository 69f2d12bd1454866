import { SLOTS_PER_FRAME } from '../series/frame-format';
import type { Kind } from '../series/kinds';
import { seriesList, splitIntoFrames, type SeriesList } from '../series/write-frames';
import { hashId } from '../stored-forms';

type Key = readonly unknown[];

export interface Seat {
  key: Key;
  frame: number;
  place: number;
}

/** What a layout needs stored before the frames that follow it can be read. */
export interface Additions {
  series: { kind: Kind; id: number; key: string }[];
  lists: SeriesList[];
}

/** A list that grows is stored again whole, so newcomers join only a short one. */
const SHORT_LIST = 32;

const isSameKey = (a: Key, b: Key) => a.length === b.length && a.every((part, i) => part === b[i]);

/**
 * Where each series of one source sits in its frames. Series keep their seats while others come and
 * go, so churn rewrites one short list and not all of them. Once too many seats are empty, all are
 * dealt again, which is also what bounds its memory.
 */
export class Layout {
  lists: SeriesList[] = [];
  private seats = new Map<string, Seat>();
  private lastSeats: Seat[] = [];

  constructor(private readonly kind: Kind) {}

  seat(keys: Key[], additions: Additions): Seat[] {
    const last = this.lastSeats;
    if (
      keys.length === last.length &&
      last.every((seat, i) => isSameKey(seat.key, keys[i] ?? []))
    ) {
      return last;
    }
    const texts = keys.map((key) => JSON.stringify(key));
    const newcomers = new Set(texts.filter((text) => !this.seats.has(text)));
    for (const key of newcomers) additions.series.push({ kind: this.kind, id: hashId(key), key });

    if (this.seats.size + newcomers.size > 1.25 * keys.length + SHORT_LIST) {
      [this.seats, this.lists] = [new Map<string, Seat>(), []];
      this.append([...new Set(texts)], additions);
    } else if (newcomers.size > 0) {
      this.append([...newcomers], additions);
    }
    return (this.lastSeats = texts.map((text) => this.seats.get(text) as Seat));
  }

  private append(texts: string[], additions: Additions): void {
    for (const part of splitIntoFrames(texts, this.kind)) {
      const tail = this.lists.at(-1)?.ids.length ?? Infinity;
      const joins = tail < SHORT_LIST && (tail + part.length) * this.kind.fields <= SLOTS_PER_FRAME;
      const ids = joins ? [...(this.lists.pop()?.ids ?? [])] : [];
      for (const text of part) {
        // Parsed anew, because a name cut from a scrape keeps the whole page in memory.
        const key = JSON.parse(text) as Key;
        this.seats.set(text, { key, frame: this.lists.length, place: ids.length });
        ids.push(hashId(text));
      }
      const list = seriesList(ids);
      this.lists.push(list);
      additions.lists.push(list);
    }
  }
}
