import type { Dialect } from '@/lib/model/scrape';

export const DIALECT_NAMES: Record<Dialect, string> = {
  brakelight: "Brakelight's rules",
  confluent: 'names like those of the confluent rules',
  'example-2_0_0': 'names like those of the example-2_0_0 rules',
  'example-kraft': 'names like those of the example-kraft rules',
  strimzi: 'names like those of the strimzi rules',
  bitnami: 'names like those of the bitnami rules',
  'no-rules': 'its default names',
  'strimzi-reporter': 'Strimzi Metrics Reporter',
  opentelemetry: "OpenTelemetry's names",
  custom: 'rules of its own',
  jolokia: 'Jolokia',
};
