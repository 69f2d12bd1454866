import { expect, test } from 'vitest';
import { parseProposal, proposalFields } from './proposal';
import { MIB, PRODUCE } from './testing/quota-builders';

test.each([
  ['5242880', 5 * MIB],
  [' 5 MiB/s ', 5 * MIB],
  ['5,242,880', 5 * MIB],
  ['2.5mb', 2_500_000],
  ['.5 KiB', 512],
  ['1.048576E7', 10 * MIB],
])('reads the limit %j', (limit, value) => {
  expect(parseProposal({ client: 'app', limit }).value).toBe(value);
});

test.each([
  [{ client: 'a', limit: '5 Mbit/s' }, /not a number of bytes/],
  [{ client: 'a', limit: '5 Mb/s' }, /could mean bits/],
  [{ client: 'a', limit: '2,5 MB' }, /not a number of bytes/],
  [{ client: 'a', limit: '-1' }, /not a number of bytes/],
  [{ client: 'a', limit: '0' }, /more than zero/],
  [{ client: 'a', limit: '1e30' }, /over the most/],
  [{ client: 'a', burst: 'lots' }, /The burst/],
  [{ client: 'a', key: 'request_percentage', limit: '5 MB' }, /request_percentage/],
  [{ client: 'a', key: 'speed' }, /not a quota/],
  [{ client: 'a', defaultClient: 'true' }, /not both/],
  [{ client: '', user: '' }, /Name a user or a client/],
  [{ ip: '10.0.0.1' }, /only be given connection_creation_rate/],
  [{ ip: '10.0.0.0/8', key: 'connection_creation_rate' }, /no ranges/],
  [{ ip: '10.0.0.1', key: 'connection_creation_rate', limit: '1.5' }, /whole number/],
])('refuses %j', (fields, why) => {
  expect(() => parseProposal(fields)).toThrow(why);
});

test.each([{ clientId: '<default>' }, { clientId: null }, { user: null, clientId: ' a ' }])(
  'the entity %j survives a link',
  (entity) => {
    expect(parseProposal(proposalFields(entity, PRODUCE, 7))).toEqual({
      entity,
      key: PRODUCE,
      value: 7,
      burstBytes: null,
    });
  },
);
