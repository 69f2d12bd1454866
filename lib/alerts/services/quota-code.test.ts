import { describe, expect, it } from 'vitest';
import { quotaCommand, withCommands } from '@/lib/analysis/quotas/commands';
import { MIB, PRODUCE } from '@/lib/analysis/quotas/testing/quota-builders';
import { inPlainText } from '@/lib/text/plain-text';
import { alertMessage } from '../testing/builders';
import { httpMock } from '../testing/http-mock';
import { smtpMock } from '../testing/smtp-mock';
import { send } from './send';

const options = { publicUrl: 'https://b.example.com' };

function adviceFor(tool, entity, text = 'Raise it.') {
  const setup = { tool, strimzi: null, quotas: [] };
  const edit = { bootstrap: null, setup, entity, key: PRODUCE, before: MIB, after: 2 * MIB };
  return inPlainText(withCommands(text, quotaCommand(edit)));
}

async function posted(type, message) {
  const { url, received } = await httpMock();
  await send({ type, url, headers: {}, routingKey: 'R'.repeat(32) }, message, options);
  return received[0].body;
}

/** The advice as each service shows it. */
const SHOWN = {
  webhook: async (message) => (await posted('webhook', message)).finding.advice[0].command,
  pagerduty: async (message) =>
    (await posted('pagerduty', message)).payload.custom_details.advice[0],
  alertmanager: async (message) => (await posted('alertmanager', message))[0].annotations.advice,
  slack: async (message) =>
    (await posted('slack', message)).blocks
      .at(-2)
      .text.text.replaceAll('&lt;', '<')
      .replaceAll('&gt;', '>')
      .replaceAll('&amp;', '&'),
  async email(message) {
    const { port, received } = await smtpMock();
    const smtp = { host: '127.0.0.1', port, security: 'optional', login: null };
    await send(
      { type: 'email', from: 'b@example.com', to: ['a@example.com'], smtp },
      message,
      options,
    );
    return received[0].mail.text;
  },
};

describe.each(Object.entries(SHOWN))('%s', (_, shown) => {
  it.each([
    ['a Terraform resource', adviceFor('terraform', { clientId: 'a&<b> "${c}" größe' })],
    ['a KafkaUser patch', adviceFor('strimzi', { user: 'CN=orders' })],
    ['a resource after a long text', adviceFor('terraform', { user: 'a' }, '<&>'.repeat(2000))],
  ])('gets %s whole', async (_, advice) => {
    expect(await shown(alertMessage({}, { advice: [advice] }))).toContain(advice.command);
  });
});

it('leaves out a resource that is too long, and shows no part of it', async () => {
  const advice = adviceFor('terraform', { clientId: '&'.repeat(200) });
  const text = await SHOWN.slack(alertMessage({}, { advice: [advice] }));
  expect(text).toContain('Raise it.');
  expect(text).not.toContain('entity_name');
});
