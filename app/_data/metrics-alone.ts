import type { ClusterView } from './cluster-view';

/** Why what only Kafka's admin API tells is missing from a range. */
export const whyAdminIsMissing = ({ cluster }: ClusterView): string =>
  cluster.bootstrap
    ? 'This range comes from the brokers’ metrics alone. Kafka’s admin API has no past, and Brakelight was not reading it then.'
    : 'That takes Kafka’s admin API: start Brakelight with --bootstrap too.';
