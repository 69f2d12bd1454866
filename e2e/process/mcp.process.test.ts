import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect } from 'vitest';
import { flagsFor } from './support/fake-exporter';
import { SOON, test } from './support/fixtures';

const [OPERATOR, MEMBER] = ['operator', 'member'].map((name) => `${name}-`.repeat(5));
const CONFIG = `
auth: { tokens: [${OPERATOR}] }
teams: [{ name: web, clients: ['web-*'], tokens: [${MEMBER}] }]`;

test("the SDK's client gets the API's answers, within its token's view", async ({ bed }) => {
  const exporter = await bed.exporter();
  exporter.clients = { 'pay-secret': true, 'web-shop': false };
  const config = bed.write('config.yml', CONFIG);
  const server = await bed.start(['serve', '--config', config, ...flagsFor(exporter)]);
  async function connect(token) {
    const client = new Client({ name: 'test', version: '1' });
    const requestInit = { headers: { authorization: `Bearer ${token}` } };
    bed.onClose(() => client.close());
    await client.connect(
      new StreamableHTTPClientTransport(new URL('/mcp', server.url), { requestInit }),
    );
    const call = (name, given) =>
      client.callTool({ name, arguments: { cluster: 'default', ...given } });
    return { client, call };
  }
  await expect(connect('wrong')).rejects.toThrow('wrong-token');
  const [operator, member] = await Promise.all([connect(OPERATOR), connect(MEMBER)]);
  const triage = async ({ call }, given) => (await call('triage', given)).structuredContent;

  const { tools } = await operator.client.listTools();
  expect(tools.filter(({ annotations }) => !annotations.readOnlyHint)).toEqual([]);
  expect(Object.keys(tools.find(({ name }) => name === 'triage').inputSchema.properties)).toEqual(
    expect.arrayContaining(['cluster', 'client', 'group', 'from', 'to']),
  );

  await expect.poll(async () => (await triage(operator))?.verdict, SOON).toBe('throttled');
  const [whole, own] = await Promise.all([triage(operator, { user: null }), triage(member)]);
  expect(whole.summary).toContain('pay-secret');
  expect(own.verdict).not.toBe('throttled');
  const listed = await Promise.all(
    ['triage', 'incidents', 'clients', 'groups', 'capacity'].map((name) => member.call(name)),
  );
  expect(JSON.stringify(listed)).toContain('web-shop');
  expect(JSON.stringify(listed)).not.toContain('pay-secret');

  const series = await operator.call('series', { signal: 'handlerIdle', broker: 1 });
  expect(series.structuredContent.series).toHaveLength(1);
  for (const [name, given, cause] of [
    ['triage', { clinet: 'a' }, 'Did you mean “client”?'],
    ['triage', { cluster: 'prod' }, 'no cluster named “prod”'],
    ['triage', { from: 'lunch' }, 'lunch'],
    ['triage', { client: ['a'] }, 'client: Expected a text or a number'],
    ['triage', { topic: 'a\0' }, 'NUL'],
    ['clients', { format: 'csv' }, 'no parameter “format”'],
    ['incident', {}, 'id: '],
  ]) {
    expect(await operator.call(name, given)).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining(cause) }],
    });
  }
  await expect(operator.call('silence')).rejects.toThrow('no such tool');
});
