import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { makeCertificates } from '@/e2e/kafka/support/certificates';
import { test } from '@/e2e/process/support/fixtures';
import { loadText } from '@/lib/config/testing/load-text';
import { ROOT } from '../build/run.js';

const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync(join(ROOT, 'docs'), { recursive: true }).map((name) => `docs/${name}`),
].filter((path) => path.endsWith('.md'));
const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const foundIn = (text, pattern) => [...text.matchAll(pattern)].map(([, found]) => found);
const inEveryPage = (pattern) =>
  PAGES.flatMap((page) => foundIn(read(page), pattern).map((found) => [page, found]));

/** As GitHub makes them. */
const anchorsOf = (page) =>
  foundIn(read(page).replace(/```.*?```/gs, ''), /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every relative link leads to a file, and to its heading', () => {
  const links = inEveryPage(/\]\((?!https?:)([^)]+)\)/g);
  const broken = links.filter(([page, link]) => {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(links.length).toBeGreaterThan(0);
  expect(broken).toEqual([]);
});

test('every config sample loads', async ({ bed }) => {
  const { ca, client } = await makeCertificates(bed.dir);
  const files = { 'ca.pem': ca, 'ca.crt': ca, 'user.crt': client.cert, 'user.key': client.key };
  // Those that are left out are Prometheus's, Helm's and Strimzi's.
  const samples = inEveryPage(/```yaml\n(?!groups:|image:|spec:)(.*?)```/gs);
  expect(samples.length).toBeGreaterThan(0);
  for (const [page, sample] of samples) {
    // A URL passes for a secret of any kind.
    const standIns = foundIn(sample, /\$\{(\w+)/g).map((name) => [
      name,
      `https://example.com/${name}`,
    ]);
    const yaml = sample.replace(/(?<=File: )\/\S*\//g, '');
    expect(() => loadText(yaml, { files, env: Object.fromEntries(standIns) }), page).not.toThrow();
  }
});
