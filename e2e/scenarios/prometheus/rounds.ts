import { WITH_SASL } from '@/e2e/lab/faults/connections';
import type { LabOptions } from '@/e2e/lab/options';
import { SCENARIOS } from '../rounds/all';
import type { Scenario } from '../scenario';

/** Two scrapes a minute apart always fall within this. */
const LONG_SECONDS = 125;
/** On purpose, less than one interval of the slower Prometheus. */
const SHORT_SECONDS = 40;

export interface ScrapedRound {
  name: string;
  dialect: Scenario['dialect'];
  lab?: LabOptions;
  scenarios: Scenario[];
}

function held(name: string, holdSeconds: number): Scenario {
  const scenario = SCENARIOS.find((one) => one.name === name);
  if (!scenario) throw new Error(`The scorecard has no scenario ${name}.`);
  return { ...scenario, holdSeconds };
}

/** Harmless cases come first, where no fault lingers. Throttle times linger longest, so they end a round. */
export const SCRAPED_ROUNDS: ScrapedRound[] = [
  {
    name: 'overload',
    dialect: 'brakelight',
    scenarios: [
      held('first-half-minute', 30),
      held('burst-mild', 45),
      held('handlers-mild', LONG_SECONDS),
      held('stable-shrink-mild', LONG_SECONDS),
      held('request-errors-mild', SHORT_SECONDS),
      held('produce-quota-mild', LONG_SECONDS),
    ],
  },
  {
    name: 'outage',
    dialect: 'confluent',
    scenarios: [
      held('long-polling', 75),
      held('gc-strong', LONG_SECONDS),
      held('slow-follower-strong', SHORT_SECONDS),
      held('broker-lost-strong', LONG_SECONDS),
      held('fetch-quota-strong', LONG_SECONDS),
    ],
  },
  {
    name: 'storage',
    dialect: 'brakelight',
    lab: WITH_SASL,
    scenarios: [
      held('idle', 35),
      held('reassignment-mild', 70),
      held('storage-mild', LONG_SECONDS),
      held('under-min-isr-mild', 80),
      held('listener-full-mild', SHORT_SECONDS),
      held('request-quota-mild', LONG_SECONDS),
    ],
  },
];
