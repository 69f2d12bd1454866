import { unescape } from 'node:querystring';
import { z } from 'zod';
import type { Destination, HttpEndpoint, SmtpSettings } from '@/lib/model/alert-route';
import { parseWebAddress } from '../forms/addresses';
import { choiceForm } from '../forms/choice';
import { type FileForms, secretOf } from '../forms/file-forms';
import { checked, listForm, quoted, Refusal, text, textForm } from '../forms/form';
import { countForm } from '../forms/quantities';

const PAGERDUTY_URL = 'https://events.pagerduty.com/v2/enqueue';
const HTTP_KEYS = ['url', 'urlFile', 'headers', 'proxy'];
const KEYS_OF = {
  webhook: HTTP_KEYS,
  slack: HTTP_KEYS,
  pagerduty: ['routingKey', 'routingKeyFile', ...HTTP_KEYS],
  alertmanager: HTTP_KEYS,
  email: ['to', 'from', 'smtp'],
};
const OWN_HEADERS = /^(content-(type|length)|transfer-encoding|connection|idempotency-key)$/i;

function parseMailbox(mailbox: string): string {
  const address = /^[^<>\r\n]*<(.*)>$/.exec(mailbox)?.[1] ?? mailbox;
  if (/^[^\s@<>,;:"]+@[^\s@<>,;:"]+$/.test(address)) return mailbox;
  // Not `quoted`, which takes what stands before an @ for a password.
  throw new Refusal(`${JSON.stringify(mailbox.slice(0, 100))} is not an email address.`);
}

const parseMailboxes = (list: string) =>
  (list.match(/(?:"[^"]*"|[^,;])+/g) ?? [])
    .map((mailbox) => mailbox.trim())
    .filter(Boolean)
    .map(parseMailbox);

function parseSmtpHost(value: string): { host: string; port: number | undefined } {
  const [, name, ipv6, port] = /^(?:([\w.-]+)|\[([\w:.]+)\])(?::(\d+))?$/.exec(value) ?? [];
  const host = name ?? ipv6;
  if (host && !(Number(port) < 1 || Number(port) > 65_535)) {
    return { host, port: port === undefined ? undefined : Number(port) };
  }
  throw new Refusal(`${quoted(value)} is not a host or host:port, such as smtp.example.com:587.`);
}

function parseHelloName(name: string): string {
  if (/^([\w-]+(\.[\w-]+)*|\[[\w:.]+\])$/.test(name)) return name;
  throw new Refusal(`${quoted(name)} is not a host name, such as brakelight.example.com.`);
}

function parseProxy(address: string, forms: FileForms): string {
  const url = parseWebAddress(address);
  const password = unescape(url.password);
  if (password) [url.password, password, encodeURIComponent(password)].forEach(forms.keep);
  // The HTTP client decodes the login, and throws on a % that starts no escape.
  url.username = encodeURIComponent(unescape(url.username));
  url.password = encodeURIComponent(password);
  return url.href;
}

const smtpSection = (forms: FileForms) =>
  z
    .strictObject({
      host: textForm(parseSmtpHost).describe('`host` or `host:port`.'),
      port: countForm(1, 65_535).optional().describe('If not set, 465 with `tls` and else 587.'),
      security: choiceForm(['tls', 'starttls', 'optional', 'none'])
        .optional()
        .describe(
          '`tls`, `starttls`, `optional` (STARTTLS if offered) or `none`. If not set: `tls` on port 465, else `starttls` with a password and `optional` without.',
        ),
      helloName: textForm(parseHelloName)
        .optional()
        .describe(
          "The name to give in EHLO. If not set, this host's if it has a domain, and else the domain of `from`.",
        ),
      caFile: forms.pemFile.optional().describe('Certificates to trust, for a private CA.'),
      username: text.optional().describe('For a server that asks for a login.'),
      password: forms.secret.optional().describe('Its password.'),
      passwordFile: forms.secretFile.optional(),
    })
    .transform(
      checked((smtp): SmtpSettings => {
        const { username, caFile: ca, helloName } = smtp;
        const password = secretOf(smtp, 'password');
        if (!username !== !password) throw new Refusal('Give both a username and a password.');
        if (smtp.port && smtp.host.port && smtp.port !== smtp.host.port) {
          throw new Refusal('The host names another port.', ['port']);
        }
        const port = smtp.port ?? smtp.host.port ?? (smtp.security === 'tls' ? 465 : 587);
        const security =
          smtp.security ?? (port === 465 ? 'tls' : password ? 'starttls' : 'optional');
        const login = username && password ? { username, password } : null;
        return { host: smtp.host.host, port, security, ca, helloName, login };
      }),
    );

export const destinationKeys = (forms: FileForms) => ({
  type: choiceForm(Object.keys(KEYS_OF) as (keyof typeof KEYS_OF)[]).describe(
    '`webhook`, `slack`, `pagerduty`, `alertmanager` or `email`.',
  ),
  url: forms.secret
    .optional()
    .describe(
      `Where to POST. For Alertmanager, its own address. For PagerDuty it is ${PAGERDUTY_URL} if not set.`,
    ),
  urlFile: forms.secretFile.optional(),
  headers: z
    .record(z.string(), forms.secret)
    .optional()
    .describe('Further HTTP headers by name, such as `Authorization`.'),
  proxy: textForm((address) => parseProxy(address, forms))
    .optional()
    .describe('An HTTP proxy to send through, such as `http://proxy:3128`.'),
  routingKey: forms.secret.optional().describe('For PagerDuty: an Events API v2 integration key.'),
  routingKeyFile: forms.secretFile.optional(),
  to: listForm(textForm(parseMailboxes)).optional().describe('For email: the recipients.'),
  from: textForm(parseMailbox).optional().describe('For email: the sender.'),
  smtp: smtpSection(forms).optional().describe('For email: the server.'),
});

type DestinationKeys = z.output<z.ZodObject<ReturnType<typeof destinationKeys>>>;

/** No message here quotes the address, because the address is the secret. */
function endpointOf(
  address: string,
  { headers: given = {}, proxy }: DestinationKeys,
  forms: FileForms,
): HttpEndpoint {
  if (!/^https?:\/\/\S+$/i.test(address) || !URL.canParse(address)) {
    throw new Refusal('This must be a URL that starts with https:// or http://.', ['url']);
  }
  const headers: Record<string, string> = {};
  for (const [name, value] of Object.entries(given)) {
    if (!/^[\w-]+$/.test(name) || !/^[ -~]+$/.test(value.trim())) {
      throw new Refusal('A header is "Name: value", in one line of ASCII.', ['headers']);
    }
    if (OWN_HEADERS.test(name)) throw new Refusal('Brakelight sets this.', ['headers', name]);
    headers[name.toLowerCase()] = forms.keep(value.trim());
    forms.keep(value.trim().replace(/^\S+ +/, ''));
  }
  const url = new URL(address);
  if (url.username || url.password) {
    const login = `${unescape(url.username)}:${forms.keep(unescape(url.password))}`;
    headers.authorization ??= `Basic ${forms.keep(Buffer.from(login).toString('base64'))}`;
    url.username = url.password = '';
  }
  return { url: forms.keep(url.href), headers, proxy };
}

export function destinationOf(keys: DestinationKeys, forms: FileForms): Destination {
  const { type } = keys;
  for (const key of Object.values(KEYS_OF).flat()) {
    if (keys[key as keyof DestinationKeys] === undefined || KEYS_OF[type].includes(key)) continue;
    throw new Refusal(`This is not for ${type}, which takes ${KEYS_OF[type].join(', ')}.`, [key]);
  }
  function needed<T>(key: string, value: T | undefined): T {
    if (value === undefined) throw new Refusal(`This is missing; ${type} needs it.`, [key]);
    return value;
  }
  if (type === 'email') {
    const to = needed('to', keys.to?.length ? keys.to : undefined);
    return { type, to, from: needed('from', keys.from), smtp: needed('smtp', keys.smtp) };
  }
  const url = secretOf(keys, 'url')?.trim();
  if (type !== 'pagerduty') return { type, ...endpointOf(needed('url', url), keys, forms) };
  const routingKey = forms.keep(needed('routingKey', secretOf(keys, 'routingKey')).trim());
  return { type, routingKey, ...endpointOf(url ?? PAGERDUTY_URL, keys, forms) };
}
