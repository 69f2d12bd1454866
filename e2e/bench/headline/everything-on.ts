import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { LOOPBACK } from '@/e2e/lab/ports';
import { INTERVAL_MS, times } from '../fleet/shape';
import type { Bed, Fleet } from '../support/bed';

const TEAMS = 9;
const newToken = () => randomBytes(32).toString('hex');

async function startAlertSink(bed: Bed): Promise<string> {
  const server = createServer((request, response) =>
    request.resume().on('end', () => response.end()),
  );
  await once(server.listen(0, LOOPBACK), 'listening');
  bed.onClose(() => server.close().closeAllConnections());
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`;
}

/** A config file with the admin API, teams, an alert route and sign-in, and an operator's headers. */
export async function everythingOn(bed: Bed, { bootstrap, exporters }: Fleet) {
  const token = newToken();
  const path = await bed.yamlFile({
    clusters: [
      {
        name: 'default',
        bootstrap: [bootstrap],
        metrics: [`http://${exporters}/{id}/metrics`],
        interval: `${INTERVAL_MS / 1000}s`,
      },
    ],
    auth: { tokens: [token] },
    alerts: [{ type: 'webhook', url: await startAlertSink(bed) }],
    teams: times(TEAMS, (index) => ({
      name: `team-${index + 1}`,
      clients: [`service-${index + 1}*`],
      topics: [`team-${index + 1}.*`],
      consumerGroups: [`team-${index + 1}.*`],
      tokens: [newToken()],
    })),
  });
  return { path, headers: { authorization: `Bearer ${token}` } };
}
