import { expect } from 'vitest';
import { flagsFor } from './support/fake-exporter';
import { SOON, test } from './support/fixtures';

const ESCAPE = '\u001b';

test('triage prints the verdict, and a client id cannot steer the terminal', async ({
  bed,
  postgresUrl,
}) => {
  const exporter = await bed.exporter();
  const hostile = `evil${ESCAPE}[2J`;
  exporter.clients = { [hostile]: true, web: false };
  const server = await bed.start(['serve', ...flagsFor(exporter)], {
    env: { DATABASE_URL: postgresUrl },
  });
  const triage = (...flags) => bed.run(['triage', '--url', server.url, ...flags]);
  const verdict = async (query) => (await server.api(`/clusters/default/triage?${query}`)).verdict;
  await expect.poll(() => verdict(''), SOON).toBe('throttled');
  await expect.poll(() => verdict('client=web'), SOON).toBe('healthy');

  const plain = await triage();
  expect(plain.code).toBe(0);
  expect(plain.stdout).toMatch(/^default: throttled\n.*evil/);
  expect(plain.stdout + server.stdout).not.toContain(ESCAPE);
  const gated = await triage('--json', '--exit-code');
  expect(gated.code).toBe(1);
  const json = JSON.parse(gated.stdout);
  expect(json.findings[0].subject.clientId).toBe(hostile);
  const calm = await triage('--json', '--exit-code', '--client', 'web');
  expect([calm.code, JSON.parse(calm.stdout).verdict]).toEqual([0, 'healthy']);
  expect(await triage('--from', 'lunch')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('lunch'),
  });

  await server.stop();
  expect(await triage()).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Cannot reach'),
  });
});

test('triage sends its token, and says when that is refused', async ({ bed }) => {
  const guarded = await bed.exporter();
  guarded.authorization = 'Bearer right';
  const withToken = async (token) =>
    (await bed.run(['triage', '--url', guarded.url], { env: { BRAKELIGHT_TOKEN: token } })).stderr;
  expect(await withToken('wrong')).toContain('Check BRAKELIGHT_TOKEN');
  expect(await withToken('right')).toContain('did not answer as Brakelight does (HTTP 200)');
});

test('doctor names the source that is missing, and exits 1', async ({ bed }) => {
  const [good, dead] = await Promise.all([bed.exporter(), bed.exporter()]);
  await dead.close();
  // A password that is also a word of the advice must not be masked there.
  const env = { BRAKELIGHT_PASSWORD: 'bootstrap' };
  const { code, stdout } = await bed.run(['doctor', ...flagsFor(good, dead)], { env });
  expect(code).toBe(1);
  expect(stdout).toContain(good.url);
  expect(stdout).toMatch(/refused/i);
  expect(stdout).toContain('--bootstrap');
});

test.for([
  [['serve', '--interval', '0s'], '--interval'],
  [['serve', `--colour${ESCAPE}`], '--colour\\u001b'],
  [
    ['serve', '--config', 'typo.yml'],
    'typo.yml:2: clusters[0].bootstrp: Unknown key. Did you mean bootstrap?',
  ],
  [['web'], 'DATABASE_URL'],
  [['collect', '--bootstrap', 'localhost'], 'DATABASE_URL'],
  [['doctor'], '--bootstrap'],
])('%j exits 2 with one line', async ([args, cause], { bed }) => {
  bed.write('typo.yml', 'clusters:\n  - bootstrp: kafka\n');
  const { code, stdout, stderr } = await bed.run(args);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).toMatch(/^brakelight: .*\n$/);
  expect(stderr).toContain(cause);
});
