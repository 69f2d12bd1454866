import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'yaml';
import type { Lab } from '@/e2e/lab/lab';
import { LOOPBACK, reservePorts } from '@/e2e/lab/ports';
import { launch } from '@/e2e/prometheus/support/servers';

export const SCRAPERS = [
  { name: 'prometheus-15s', program: 'prometheus', seconds: 15 },
  { name: 'prometheus-60s', program: 'prometheus', seconds: 60 },
  { name: 'victoria-metrics-30s', program: 'victoria-metrics', seconds: 30 },
] as const;

export type Scraper = (typeof SCRAPERS)[number];

function scrapeConfigs(lab: Lab) {
  const nodes = [...lab.brokers, ...(lab.controller ? [lab.controller] : [])];
  const static_configs = nodes.map((node) => ({
    targets: [new URL(node.metricsUrl).host],
    labels: { pod: `kafka-${node === lab.controller ? 'controller' : 'broker'}-${node.id}` },
  }));
  return [{ job_name: 'kafka', static_configs }];
}

/** Serves what is stored under `dir`, and adds to it if given a lab to scrape. */
export async function startScraper({ name, program, seconds }: Scraper, dir: string, lab?: Lab) {
  const ports = await reservePorts();
  const address = `${LOOPBACK}:${ports.of('query', 0)}`;
  const config = join(dir, `${name}.yml`);
  await mkdir(dir, { recursive: true });
  const scrape_configs = lab ? scrapeConfigs(lab) : [];
  await writeFile(
    config,
    stringify({ global: { scrape_interval: `${seconds}s` }, scrape_configs }),
  );
  const running = await launch(program, { cwd: dir, config, data: name, address });
  return { url: `http://${address}`, stop: () => running.stop().finally(ports.release) };
}
