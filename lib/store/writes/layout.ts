import { SLOTS_PER_FRAME } from '../series/frame-format';
import { KINDS, type Kind, type KindName } from '../series/kinds';
import { seriesList, splitIntoFrames, type SeriesList } from '../series/write-frames';
import { hashId } from '../stored-forms';
import type { KeyPart } from './poll-series';

export interface NewSeries {
  kind: Kind;
  id: number;
  key: string;
}

/** What a layout needs stored before the frames that follow it can be read. */
export interface Additions {
  /** By kind and key, as most series are new to every broker at once. */
  series: Map<string, NewSeries>;
  lists: SeriesList[];
}

/** A list that grows is stored again whole, so newcomers join only a short one. */
const SHORT_LIST = 32;

/** The part of a key that tells a series from its neighbours, where that is not the first. */
const VARYING_PART: Partial<Record<KindName, 1 | 2>> = {
  partitionRate: 1,
  partitionLag: 2,
  logPosition: 2,
};

type By<Value> = Map<KeyPart, Value>;

function branchOf<Value>(tree: By<By<Value>>, part: KeyPart): By<Value> {
  let branch = tree.get(part);
  if (!branch) tree.set(part, (branch = new Map<KeyPart, Value>()));
  return branch;
}

/** Finds a number by the parts of a key, without joining them into a text. */
class Seats {
  size = 0;
  private readonly tree: By<By<By<By<number>>>> = new Map();
  /** Neighbours mostly differ in one part, so the way down by the other three is kept. */
  private last: { b: KeyPart; c: KeyPart; d: KeyPart; leaf: By<number> } | undefined;

  constructor(private readonly varying: 0 | 1 | 2) {}

  get(a?: KeyPart, b?: KeyPart, c?: KeyPart, d?: KeyPart): number | undefined {
    return this.leafOf(a, b, c, d).get(this.varying === 0 ? a : this.varying === 1 ? b : c);
  }

  set(key: KeyPart[], seat: number): void {
    const leaf = this.leafOf(...key);
    if (!leaf.has(key[this.varying])) this.size++;
    leaf.set(key[this.varying], seat);
  }

  private leafOf(a?: KeyPart, b?: KeyPart, c?: KeyPart, d?: KeyPart): By<number> {
    if (this.varying === 1) b = a;
    if (this.varying === 2) c = a;
    const { last } = this;
    if (last && last.b === b && last.c === c && last.d === d) return last.leaf;
    const leaf = branchOf(branchOf(branchOf(this.tree, d), c), b);
    this.last = { b, c, d, leaf };
    return leaf;
  }
}

/**
 * Where each series of one source sits in its frames. Series keep their seats while others come and
 * go, so churn rewrites one short list and not all of them. Once too many seats are empty, all are
 * dealt again, which is also what bounds its memory.
 */
export class Layout {
  readonly kind: Kind;
  lists: SeriesList[] = [];
  /** A seat is its list's index times `SLOTS_PER_FRAME`, plus its place in that list. */
  seats: Seats;

  constructor(private readonly name: KindName) {
    this.kind = KINDS[name];
    this.seats = new Seats(VARYING_PART[name] ?? 0);
  }

  /**
   * Follows a poll of `count` series, of which `newcomers` found no seat. True if seats have
   * changed. `allKeys` is asked only to deal them again, when none has a seat.
   */
  admit(
    newcomers: KeyPart[][],
    count: number,
    allKeys: () => KeyPart[][],
    additions: Additions,
  ): boolean {
    const { kind } = this;
    let unseated = byText(newcomers);
    for (const key of unseated.keys()) {
      const name = `${kind.code}${key}`;
      if (!additions.series.has(name)) additions.series.set(name, { kind, id: hashId(key), key });
    }
    if (this.seats.size + unseated.size > 1.25 * count + SHORT_LIST) {
      [this.seats, this.lists] = [new Seats(VARYING_PART[this.name] ?? 0), []];
      unseated = byText(allKeys());
    }
    if (unseated.size > 0) this.append([...unseated], additions);
    return unseated.size > 0;
  }

  private append(series: [text: string, key: KeyPart[]][], additions: Additions): void {
    for (const part of splitIntoFrames(series, this.kind)) {
      const tail = this.lists.at(-1)?.ids.length ?? Infinity;
      const joins = tail < SHORT_LIST && (tail + part.length) * this.kind.fields <= SLOTS_PER_FRAME;
      const ids = joins ? [...(this.lists.pop()?.ids ?? [])] : [];
      for (const [text, key] of part) {
        this.seats.set(key, this.lists.length * SLOTS_PER_FRAME + ids.length);
        ids.push(additions.series.get(`${this.kind.code}${text}`)?.id ?? hashId(text));
      }
      const list = seriesList(ids);
      this.lists.push(list);
      additions.lists.push(list);
    }
  }
}

const byText = (keys: KeyPart[][]) => new Map(keys.map((key) => [JSON.stringify(key), key]));
