import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { parseExporterRules } from './exporter-rules';
import { javaRegex } from './java-regex';

const FILE = `lowercaseOutputName: true
whitelistObjectNames: ["kafka.server:*"]
rules:
- pattern : kafka.server<type=(.+), name=(.+)><>(\\d+)thPercentile
  name: kafka_server_$1_$2
  labels:
    quantile: 0.$3
`;
const ZOOKEEPER = 'rules:\n- pattern: org.apache.ZooKeeperService<(.+)>\n';
const configMap = (data) => stringify({ kind: 'ConfigMap', metadata: { name: 'jmx' }, data });
const parse = (text: string) => parseExporterRules(text, 'r.yml');

test.each([
  ['CRLF and a byte order mark', `\ufeff${FILE.replaceAll('\n', '\r\n')}`],
  ['a key given twice, and YAML 1.1', FILE.replace('true', 'no\nlowercaseOutputName: Yes')],
  ['a ConfigMap', configMap({ 'kafka.yml': FILE }).replaceAll('\n', '\r\n')],
  ["a ConfigMap that has ZooKeeper's too", configMap({ 'zk.yml': ZOOKEEPER, 'kafka.yml': FILE })],
  [
    'one of several documents',
    `kind: Role\nrules:\n- verbs: [get]\n---\n${configMap({ a: FILE })}`,
  ],
  ["a chart's values", stringify({ metrics: { jmx: { config: FILE } } })],
])('%s gives the same rules', (_, text) => {
  expect(parse(text)).toEqual(parse(FILE));
  expect(parse(text)).toMatchObject({
    lowercaseOutputName: true,
    rules: [{ labels: [['quantile', '0.$3']] }],
  });
});

test.each(['', '{}', '---\n# nothing\n', 'startDelaySeconds: 0'])('%j has no rules', (text) => {
  expect(parse(text)).toMatchObject({ rules: null, include: null });
});

test.each([
  [
    'password: hunter2\nrules:\n\t- pattern: a',
    'r.yml:3 is not valid YAML. Indent with spaces, not tabs.',
  ],
  ['scrape_configs: []', 'r.yml holds no rules of the Prometheus JMX exporter.'],
  [
    configMap({ a: FILE, b: FILE.replace('true', 'false') }),
    "r.yml holds 2 rule files. Give only the brokers'.",
  ],
  [
    'rules:\n- pattern: a\n- pattern: (b',
    'r.yml: rule 2 has a pattern that cannot be used: Unterminated group.',
  ],
  ['rules:\n- pattern: a\n  valueFactor: much', 'r.yml: rules[0].valueFactor'],
])('%j is refused with its cause', (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

test.each([
  ['(?i)bytesin', 'BytesIn', 'BytesOut'],
  ['\\p{Alpha}++_[\\p{Digit}x]{2}+', 'ab_1x', 'ab_1y'],
  ['\\Qa.b\\E(?>c|d)', 'a.bd', 'axbd'],
  ['((?s:.+))\\z', 'a\nb', ''],
  ['[a[0-3]]\\<\\+', '2<+', '4<+'],
])("Java's %s", (pattern, hit, miss) => {
  expect([hit, miss].map((text) => javaRegex(`^(?:${pattern})$`).test(text))).toEqual([
    true,
    false,
  ]);
});
