import { setTimeout as sleep } from 'node:timers/promises';
import { median } from 'es-toolkit';
import type { Brakelight } from '@/e2e/process/support/brakelight';
import { INTERVAL_MS } from '../fleet/shape';
import type { Prometheus } from '../support/prometheus';

const TOP = 20;
export type AskTopClients = () => Promise<(string | undefined)[]>;

export const topClientsOfPeer =
  (peer: Prometheus): AskTopClients =>
  async () => {
    const query = `topk(${TOP}, sum by (client_id) (avg_over_time(kafka_server_produce_byte_rate[15m])))`;
    return (await peer.query(query)).map(({ metric }) => metric.client_id);
  };

export const topClientsOfServe =
  (serve: Brakelight, headers: HeadersInit): AskTopClients =>
  async () => {
    const path = `/clusters/default/clients?quotaType=produce&from=now-15m&sort=-bytesPerSec&limit=${TOP}`;
    const { clients } = await serve.api<{ clients: { clientId: string }[] }>(path, { headers });
    return clients.map(({ clientId }) => clientId);
  };

/** Each one's median time. Rounds are over a poll apart, so that no earlier answer can be reused. */
export async function timeTopClients(askers: AskTopClients[], rounds: number): Promise<number[]> {
  const durations = askers.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    if (round > 0) await sleep(1.1 * INTERVAL_MS);
    const answers = new Set<string>();
    for (const [index, ask] of askers.entries()) {
      const startedAt = performance.now();
      const names = await ask();
      durations[index]?.push(performance.now() - startedAt);
      if (names.length !== TOP) throw new Error(`An answer names ${names.length} clients.`);
      answers.add(names.toSorted().join(' '));
    }
    if (answers.size > 1) throw new Error(`The top clients differ:\n${[...answers].join('\n')}`);
  }
  return durations.map((each) => median(each));
}
