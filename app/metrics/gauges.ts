import { Gauge, Registry } from 'prom-client';

const FINDING_LABELS = [
  'kind',
  'severity',
  'broker',
  'client_id',
  'user',
  'topic',
  'group',
  'quota_type',
  'expected',
  'effect',
] as const;

const GROUP_LABELS = ['group', 'topic'] as const;

/** New for each scrape, so that what has ended leaves nothing behind. */
export function createGauges() {
  const registry = new Registry();
  const gauge = <Label extends string>(name: string, help: string, labelNames: readonly Label[]) =>
    new Gauge({ name: `brakelight_${name}`, help, labelNames, registers: [registry] });
  const perCluster = <Label extends string = never>(
    name: string,
    help: string,
    labels: readonly Label[] = [],
  ) => gauge(name, help, ['cluster' as const, ...labels]);
  return {
    registry,
    build: gauge('build_info', 'Always 1.', ['version']),
    databaseUp: gauge(
      'database_up',
      'Whether the database answers. If not, no cluster is reported.',
      [],
    ),
    cluster: perCluster('cluster_info', 'Always 1.', ['kafka_version', 'demo']),
    retired: perCluster(
      'cluster_retired',
      'Whether it is no longer watched. If so, only its silences and messages are still reported.',
    ),
    collectorUp: perCluster(
      'collector_up',
      'Whether a poll was stored in the last three intervals.',
    ),
    halted: perCluster(
      'collector_halted',
      'Whether collection was stopped, for a reason that the pages give.',
    ),
    lastPoll: perCluster('last_poll_timestamp_seconds', 'When the latest stored poll was made.'),
    offsetsRead: perCluster(
      'offsets_read_timestamp_seconds',
      'When offsets, and with them lag, were last read.',
    ),
    interval: perCluster('poll_interval_seconds', 'The interval in effect.'),
    adminUp: perCluster('admin_api_up', 'Whether Kafka answered the latest poll.'),
    exporterUp: perCluster('exporter_up', "Whether a node's metrics can be read.", [
      'node',
      'role',
    ]),
    verdict: perCluster('verdict', '1 for the verdict at this instant, 0 for the others.', [
      'verdict',
    ]),
    findings: perCluster(
      'findings',
      'Findings that have not been seen to end, so those that are out of sight stay.',
      FINDING_LABELS,
    ),
    incidents: perCluster('open_incidents', 'Incidents that have not closed.', [
      'kind',
      'severity',
    ]),
    blindSpots: perCluster(
      'blind_spots',
      'Checks that cannot be made, and without which the verdict cannot be healthy.',
      ['kind'],
    ),
    groupState: perCluster(
      'consumer_state',
      'Always 1. `cause` says how a group fares on a topic.',
      [...GROUP_LABELS, 'cause'],
    ),
    lagRecords: perCluster(
      'consumer_lag_records',
      'Records that a group has yet to read. Absent for a topic that it no longer reads, and once offsets are out of date.',
      GROUP_LABELS,
    ),
    lagSeconds: perCluster(
      'consumer_lag_seconds',
      'The estimated age of its oldest unread record. Absent where the lag in records is.',
      GROUP_LABELS,
    ),
    catchUp: perCluster(
      'consumer_catch_up_seconds',
      'How long it needs to catch up at its present pace: 0 while it keeps up. Absent while it is not gaining.',
      GROUP_LABELS,
    ),
    lostRecords: perCluster(
      'consumer_lost_records',
      'Records that were deleted before it had committed them.',
      GROUP_LABELS,
    ),
    untilDeleted: perCluster(
      'consumer_seconds_until_deleted',
      'Until retention may delete its oldest unread record. Absent while it keeps up, or if that is not known.',
      GROUP_LABELS,
    ),
    silences: perCluster('silences', 'Silences in effect. They change no other metric.'),
    waiting: perCluster('alert_messages_waiting', 'Messages not yet sent.', ['route']),
    waited: perCluster(
      'alert_longest_wait_seconds',
      'The age of the oldest message not yet sent.',
      ['route'],
    ),
    failed: perCluster('alert_messages_failed', 'Messages given up on in the last day.', ['route']),
  };
}

export type Gauges = ReturnType<typeof createGauges>;
