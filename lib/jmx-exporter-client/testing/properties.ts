import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { interpretBulkReply } from '../jolokia/bulk-read';
import { Families } from '../page/families';
import type { Findings } from '../page/interpret-page';
import { ScrapeError } from '../scrape-error';
import { createPageReader, fixture, parsePage } from './fixtures';

const PAGES = readdirSync(new URL('../fixtures', import.meta.url))
  .filter((file) => file.endsWith('.txt.gz'))
  .map((file) => Buffer.from(fixture(file.replace(/\.gz$/, ''))));
const realPage = fc.nat(PAGES.length - 1).map((index) => PAGES[index] ?? Buffer.of());
const pieceBytes = fc.oneof(
  fc.integer({ min: 7, max: 300 }),
  fc.integer({ min: 300, max: 70_000 }),
);

const syntax = fc.constantFrom(...'"\\{},= \t\r\n#%*?:<>', 'NaN', ', client-id=', ', user=');
const oddText = fc.string({
  unit: fc.oneof(syntax, fc.string({ unit: 'binary', minLength: 1, maxLength: 1 })),
  minLength: 1,
  maxLength: 20,
});

/** Kafka's Sanitizer, followed by `ObjectName.quote`. */
const jmxQuote = (value: string) =>
  /^[\w%. \t-]*$/.test(value)
    ? value
    : `"${value.replace(/["\\*?]/g, '\\$&').replaceAll('\n', '\\n')}"`;
const labelText = (value: string) => value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n');

function outcomeOf(read: () => Findings): Findings | string {
  try {
    const findings = read();
    for (const { metric, value } of findings.readings) {
      assert.ok(value === null || Number.isFinite(value), `${metric} is ${value}`);
      assert.ok(!findings.dropped.includes(metric), `${metric} is both read and dropped`);
    }
    return findings;
  } catch (error) {
    if (error instanceof ScrapeError) return error.code;
    throw error;
  }
}

const edit = fc.tuple(fc.nat(), fc.nat(40), fc.oneof(oddText, fc.uint8Array({ maxLength: 4 })));

/** What may become of some lines of a page by the next poll. */
const LINE_CHANGES = {
  gone: () => [],
  reversed: (lines: string[]) => lines.toReversed(),
  doubled: (lines: string[]) => [...lines, ...lines],
  renamed: (lines: string[], text: string) =>
    lines.map((line) => line.replace('="', () => `="${labelText(text)}`)),
  joined: (lines: string[], text: string) =>
    lines.flatMap((line) => [line, line.replace('="', () => `="${labelText(text)}`)]),
  extended: (lines: string[], text: string) => lines.map((line) => line + text),
  zeroed: (lines: string[]) => lines.map((line) => line.replace(/^(\w.*) \S+$/, '$1 0.0')),
  moved: (lines: string[], text: string) =>
    lines.map((line) => line.replace(/^(\w.*) \S+$/, `$1 ${text.length / 3}`)),
  stamped: (lines: string[]) => lines.map((line) => line.replace(/^\w.*/, '$& 1700000000000')),
};

const pageChange = fc.record({
  how: fc.constantFrom(...Object.values(LINE_CHANGES)),
  place: fc.nat(),
  count: fc.oneof(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 1, max: 250 })),
  text: oddText,
  /** The change lasts for one poll. */
  isPassing: fc.boolean(),
  cutAt: fc.option(fc.nat(), { freq: 2 }),
  piece: fc.option(pieceBytes, { freq: 2, nil: Infinity }),
});

/** Shared by the seeded tests and `npm run fuzz`. */
export const PROPERTIES: Record<string, fc.IProperty<unknown[]>> = {
  'any client id, user and value come back as they were sent': fc.property(
    oddText,
    oddText,
    fc.double({ min: 0, noNaN: true, noDefaultInfinity: true }),
    fc.integer({ min: 1, max: 200 }),
    (clientId, user, value, piece) => {
      const labels = `client_id="${labelText(jmxQuote(clientId))}",user="${encodeURIComponent(user)}"`;
      const number = value.toExponential().toUpperCase();
      const page = `kafka_server_produce_throttle_time{${labels},} ${number}\n`;
      assert.deepEqual(parsePage(page, piece).readings, [
        { metric: 'produceThrottleTime', tags: { user, clientId }, value },
      ]);
    },
  ),

  'a damaged page is read or refused, the same however it is cut into pieces': fc.property(
    realPage,
    fc.array(edit, { maxLength: 3 }),
    pieceBytes,
    (page, edits, piece) => {
      const damaged = edits.reduce((bytes: Buffer, [place, removed, added]) => {
        const at = place % bytes.length;
        return Buffer.concat([
          bytes.subarray(0, at),
          Buffer.from(added),
          bytes.subarray(at + removed),
        ]);
      }, page);
      assert.deepEqual(
        outcomeOf(() => parsePage(damaged, piece)),
        outcomeOf(() => parsePage(damaged)),
      );
    },
  ),

  'a page that follows others is read as if it were the first': fc.property(
    realPage,
    fc.array(pageChange, { minLength: 2, maxLength: 4 }),
    (page, changes) => {
      const read = createPageReader();
      let lines = String(page).split('\n');
      read(page);
      for (const { how, place, count, text, isPassing, cutAt, piece } of changes) {
        const at = place % lines.length;
        const changed = lines.toSpliced(at, count, ...how(lines.slice(at, at + count), text));
        const whole = Buffer.from(changed.join('\n'));
        const next = isPassing && cutAt ? whole.subarray(0, cutAt % whole.length) : whole;
        assert.deepEqual(
          outcomeOf(() => read(next, piece)),
          outcomeOf(() => createPageReader(new Families())(next)),
        );
        if (!isPassing && changed.length > 0) lines = changed;
      }
    },
  ),

  'arbitrary bytes are refused': fc.property(
    fc.oneof(fc.uint8Array({ maxLength: 400 }), oddText),
    (bytes) => assert.equal(typeof outcomeOf(() => parsePage(Buffer.from(bytes))), 'string'),
  ),

  'a page that loses series never claims that throttling is absent': fc.property(
    realPage,
    fc.array(fc.stringMatching(/^[a-z]{2}$/), { maxLength: 4 }),
    (page, fragments) => {
      const isLost = (name: string) =>
        /(produce\w*|quota_)throttle_time/.test(name) ||
        fragments.some((each) => name.includes(each));
      const kept = String(page)
        .split('\n')
        .filter((line) => !isLost(/^\w*/.exec(line.toLowerCase())?.[0] ?? ''));
      const findings = outcomeOf(() => parsePage(kept.join('\n')));
      if (typeof findings === 'string') return;
      // With the usage gone as well, a page can equal that of a broker without a produce quota.
      if (!findings.readings.some(({ metric }) => metric === 'produceByteRate')) return;
      assert.ok(findings.dropped.includes('produceThrottleTime'));
    },
  ),

  'a Jolokia reply with any part replaced is read or refused': fc.property(
    fc.nat(),
    fc.constantFrom('status', 'value', 'whole'),
    fc.jsonValue(),
    (place, part, junk) => {
      const reply = JSON.parse(fixture('jolokia.json')) as unknown[];
      const at = place % reply.length;
      reply[at] = part === 'whole' ? junk : { ...(reply[at] as object), [part]: junk };
      outcomeOf(() => interpretBulkReply(reply));
    },
  ),
};
