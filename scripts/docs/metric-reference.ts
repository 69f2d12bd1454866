import { createGauges } from '@/app/metrics/gauges';
import { code, table } from './markdown';

/** prom-client's types leave out the labels. */
type Described = { name: string; help: string; labelNames?: string[] };

export const metricTable = (): string =>
  table(
    ['Name', 'Labels', 'Value'],
    (createGauges().registry.getMetricsAsArray() as Described[]).map(
      ({ name, labelNames = [], help }) => [code(name), labelNames.map(code).join(', '), help],
    ),
  );
