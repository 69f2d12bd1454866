import { describe, expect, test } from 'vitest';
import { IP_QUOTA_KEY, QUOTA_KEYS } from '@/lib/model/quota';
import { inPlainText } from '@/lib/text/plain-text';
import { quotaCommand } from '../commands';
import { defaultQuotaAdvice, missingDefaults } from '../default-quota';
import { planQuotaEdit, withUndo } from '../quota-edit';
import { mostThreads } from '../quota-settings';
import { MIB, PRODUCE, quota } from '../testing/quota-builders';
import { argumentsThroughShell } from '../testing/shell-words';
import { noticeStrimzi } from './strimzi';
import { resourceName } from './terraform';

const PLACE = noticeStrimzi(['shop-pool-0.shop-kafka-brokers.kafka.svc'], []);

const edit = (tool, entity, { quotas = [], strimzi = null, ...more } = {}) =>
  quotaCommand({
    bootstrap: 'kafka:9092',
    setup: { tool, strimzi, quotas },
    entity,
    key: PRODUCE,
    before: null,
    after: MIB,
    ...more,
  });

const defaults = (tool, quotas = []) =>
  inPlainText(
    defaultQuotaAdvice({
      ...missingDefaults(quotas),
      peaks: { produce: MIB, fetch: MIB },
      bootstrap: null,
      setup: { tool, strimzi: null, quotas },
    }),
  ).flatMap(({ command }) => command ?? []);

describe('Terraform', () => {
  test('a resource and its undo keep the entity’s other limits', () => {
    const quotas = [quota({ user: 'ann' }, 50, QUOTA_KEYS.request), quota({ user: 'bob' }, 7)];
    const { command, undo } = edit('terraform', { user: 'ann' }, { quotas });
    expect(command).toBe(`resource "kafka_quota" "user_ann" {
  entity_name = "ann"
  entity_type = "user"
  config = {
    "producer_byte_rate" = 1048576
    "request_percentage" = 50
  }
}`);
    expect(undo).toBe(command.replace(/ +"producer.*\n/, ''));
  });

  test('a default has no name, and the undo of a first limit removes the resource', () => {
    const { command, undo } = edit('terraform', { ip: null }, { key: IP_QUOTA_KEY });
    expect(command).not.toContain('entity_name');
    expect(undo).toBe('# Remove the resource kafka_quota.default_ip, or your own for this entity.');
  });

  test.each([
    ['${x}%{y}', '$${x}%%{y}'],
    ['$${x}', '\\u0024\\u0024{x}'],
    ['a"\\\nb\u202e', 'a\\"\\\\\\u000ab\\u202e'],
  ])('the name %j stays text', (clientId, written) => {
    expect(edit('terraform', { clientId }).command).toContain(`entity_name = "${written}"\n`);
  });

  test('names that look alike get valid addresses of their own', () => {
    const names = ['a.b', 'a_b', 'a-b', 'a_2e_b', 'A.b', '1', '注', 'default', null];
    const addresses = names
      .flatMap((name) => [{ user: name }, { clientId: name }])
      .map(resourceName);
    expect(new Set(addresses).size).toBe(addresses.length);
    for (const address of addresses) expect(address).toMatch(/^[a-z][\w-]*$/);
  });

  test.each([{ user: 'ann', clientId: 'app' }, { clientId: 'e\u0301' }])(
    '%j has no resource, and gets the command with the reason',
    (entity) => {
      expect(edit('terraform', entity)).toMatchObject({
        tool: 'shell',
        command: expect.stringMatching(/^kafka-configs.sh/),
        notes: [expect.stringContaining('set by command')],
      });
    },
  );

  test('an empty name is never written, as it would be the default', () => {
    expect(edit('terraform', { clientId: '' })).toBeNull();
  });

  test('the missing defaults are one resource', () => {
    const [only, another] = defaults('terraform');
    expect(only.match(/_rate"|_percentage"/g)).toHaveLength(3);
    expect(another).toBeUndefined();
  });

  test('the undo of an old edit keeps the limits that were set since', () => {
    const entity = { clientId: 'app' };
    const quotas = [quota(entity, 2), quota(entity, 9, QUOTA_KEYS.fetch)];
    const history = [{ at: 1, entity, key: PRODUCE, before: 1, after: 2, initial: false }];
    const [{ undo }] = withUndo(history, null, { tool: 'terraform', strimzi: null, quotas });
    expect(undo).toMatch(/"consumer_byte_rate" = 9\n +"producer_byte_rate" = 1\n/);
  });
});

describe('Strimzi', () => {
  test('a user with a certificate is patched under its resource’s name, and null removes', async () => {
    const { command, undo } = edit('strimzi', { user: 'CN=orders' }, { strimzi: PLACE });
    expect(await argumentsThroughShell(command)).toEqual([
      ...['patch', 'kafkauser', 'orders', '-n', 'kafka', '--type', 'merge', '-p'],
      '{"spec":{"quotas":{"producerByteRate":1048576}}}',
    ]);
    expect(undo).toContain('{"producerByteRate":null}');
  });

  test.each([
    [PRODUCE, 10 * 2 ** 30, '"producerByteRate":2147483647', 1],
    [QUOTA_KEYS.request, 7.5, '"requestPercentage":8', 1],
    [QUOTA_KEYS.mutation, 7.5, '"controllerMutationRate":7.5', 0],
  ])('%s=%d becomes %s, and a change is told', (key, after, field, told) => {
    const { command, notes } = edit('strimzi', { user: 'ann' }, { key, after });
    expect(command).toContain(field);
    expect(notes.filter((note) => note.includes('whole numbers'))).toHaveLength(told);
  });

  test('the default user is in the Kafka resource, which holds larger rates', () => {
    expect(edit('strimzi', { user: null }, { strimzi: PLACE, after: 2 ** 33 }).command).toBe(
      `kubectl patch kafka shop -n kafka --type merge -p '{"spec":{"kafka":{"quotas":{"type":"kafka","producerByteRate":8589934592}}}}'`,
    );
  });

  test.each([
    [{ clientId: 'app' }, 'leaves those alone'],
    [{ user: 'ann', clientId: null }, 'leaves those alone'],
    [{ ip: '10.0.0.1' }, 'for an address'],
    [{ user: 'CN=ann,O=shop' }, 'leaves its quota alone'],
    [{ user: 'ANONYMOUS' }, 'STRIMZI_IGNORED_USERS_PATTERN'],
    [{ user: '--all' }, 'STRIMZI_IGNORED_USERS_PATTERN'],
  ])('%j has no KafkaUser', (entity, why) => {
    expect(edit('strimzi', entity)).toMatchObject({
      tool: 'shell',
      notes: expect.arrayContaining([expect.stringContaining(why)]),
    });
  });

  test('a default goes to the default user, unless that would override a client’s rule', () => {
    expect(defaults('strimzi')[0]).toMatch(/^kubectl patch kafka /);
    expect(defaults('strimzi', [quota({ clientId: 'app' }, 1)])[0]).toContain(
      'clients --entity-default',
    );
  });

  test.each([
    [['shop-kafka-bootstrap:9092'], {}, { cluster: 'shop', namespace: null }],
    [['a-kafka-0.a-kafka-brokers.ns.svc.cluster.local'], {}, { cluster: 'a', namespace: 'ns' }],
    [['b1.example.com'], { 'inter.broker.listener.name': 'REPLICATION-9091' }, { cluster: null }],
  ])('it is noticed by %j and %j', (hosts, settings, place) => {
    expect(noticeStrimzi(hosts, [settings])).toMatchObject(place);
  });

  test('other clusters are not taken for it', () => {
    const hosts = ['kafka-0.kafka-headless.ns.svc', 'prod-kafka-brokers.example.com:9092'];
    expect(noticeStrimzi(hosts, [{ 'inter.broker.listener.name': 'REPLICATION' }])).toBeNull();
  });

  test('its metrics reporter is a sign, unless the listeners are not Strimzi’s', () => {
    const nodes = [{ dialect: 'strimzi-reporter' }];
    expect(noticeStrimzi([], [], nodes)).toMatchObject({ sign: 'its metrics reporter' });
    expect(noticeStrimzi([], [{ listeners: 'PLAINTEXT://:9092' }], nodes)).toBeNull();
  });

  test('a client id’s command comes with the field for its user, unless it removes the limit', () => {
    const notesOf = (after) => edit('strimzi', { clientId: 'app' }, { after }).notes.join();
    expect(notesOf(MIB)).toContain('producerByteRate: 1048576 in spec.quotas of the KafkaUser');
    expect(notesOf(null)).not.toContain('spec.quotas');
  });

  test('a command warns of the User Operator only while no tool is set', () => {
    const notesOf = (tool) => edit(tool, { user: 'ann' }, { strimzi: PLACE }).notes;
    expect(notesOf(null)).toEqual([expect.stringContaining('reverts this command')]);
    expect(notesOf('shell')).toEqual([]);
  });
});

test('a request quota beyond a broker’s threads draws a remark', () => {
  const settings = {
    'num.io.threads': '8',
    'num.network.threads': '3',
    listeners: 'A://:1,B://:2',
  };
  const setup = { tool: null, strimzi: null, quotas: [], threads: mostThreads([settings]) };
  const known = { quotas: [], seen: [], bootstrap: null, setup };
  const remarkOn = (value) =>
    planQuotaEdit(quota({ user: 'a' }, value, QUOTA_KEYS.request), known).tooMuch;
  expect(remarkOn(1400)).toBeNull();
  expect(remarkOn(1401)).toContain('more than 14 handler and network threads');
});
