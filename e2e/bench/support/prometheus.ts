import { dirname } from 'node:path';
import { LOOPBACK, reservePorts } from '@/e2e/lab/ports';
import { launch, type Program } from '@/e2e/prometheus/support/servers';
import type { Bed } from './bed';

export interface Prometheus {
  pid: number;
  url: string;
  /** The labels and value of each series that a query gives. */
  query(query: string): Promise<{ metric: Record<string, string>; value: [number, string] }[]>;
  /** The value of a query that gives one number. */
  ask(query: string): Promise<number>;
}

export async function runPrometheus(
  bed: Bed,
  config: object,
  data = 'data',
  { program = 'prometheus' as Program, flags = [] as string[] } = {},
): Promise<Prometheus> {
  const [path, ports] = [await bed.yamlFile(config), await reservePorts()];
  bed.onClose(ports.release);
  const address = `${LOOPBACK}:${ports.of('prometheus', 0)}`;
  const place = { cwd: dirname(path), config: path, data, address };
  const { pid, stop } = await launch(program, place, flags).catch((cause: unknown) => {
    throw new Error(`Cannot start ${program}. To install it: apt-get install ${program}`, {
      cause,
    });
  });
  bed.onClose(stop);

  const url = `http://${address}`;
  const query: Prometheus['query'] = async (query) => {
    const response = await fetch(`${url}/api/v1/query?${new URLSearchParams({ query })}`);
    return (await response.json()).data.result;
  };
  return { pid, url, query, ask: async (text) => Number((await query(text))[0]?.value[1] ?? 0) };
}
