import type { Lab } from '../lab';
import { defineFault, type Stage, type Witness } from './fault';

/** A controlled shutdown (mild) or `kill -9` (strong). */
async function takeDown(stage: Stage): Promise<Witness> {
  const node = stage.lab.broker(stage.options.broker);
  const gone = stage.byStrength(
    () => node.stop(),
    () => node.kill(),
  )();
  stage.onStop(async () => {
    await gone;
    await node.start();
    await stage.lab.admin.settle();
  });
  return async () => !node.running;
}

export const loseBroker = defineFault({ clientId: '', topic: '' }, takeDown);

/** Takes down the broker that holds a topic's only replica. */
export const takePartitionOffline = defineFault(
  { clientId: '', topic: 'thumbnails' },
  async (stage) => {
    await stage.createTopic();
    return takeDown(stage);
  },
);

/** Harmless: restarts each broker in turn, once the one before is back in every ISR. */
export async function rollingRestart(lab: Lab): Promise<void> {
  for (const broker of lab.brokers) {
    await broker.restart();
    await lab.admin.settle();
  }
}
