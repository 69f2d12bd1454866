import type { Dialect } from '@/lib/model/scrape';

export const DIALECT_NAMES: Record<Dialect, string> = {
  brakelight: "Brakelight's rules",
  confluent: 'the confluent rules',
  'example-2_0_0': 'the example-2_0_0 rules',
  'example-kraft': 'the example-kraft rules',
  strimzi: 'the strimzi rules',
  bitnami: 'the bitnami rules',
  'no-rules': 'no rules',
  'strimzi-reporter': 'Strimzi Metrics Reporter',
  jolokia: 'Jolokia',
};
