import { sendTrial } from '@/lib/alerts/trial';
import type { Config } from '@/lib/config/load-config';
import { InputError } from '@/lib/model/input-error';
import { linkOrigin } from '../alerting';
import { maskSecrets, print } from '../terminal';

/** Needs no database, and ignores filters, waits and silences. */
export async function alertsTest(config: Config, wanted: string | undefined): Promise<number> {
  const routes = [...new Map(config.alerts.map((route) => [route.name, route])).values()];
  if (routes.length === 0) {
    throw new InputError(
      'usage',
      'No alert route is configured. Pass --config with a file that has an alerts section.',
    );
  }
  const chosen = routes.filter(({ name, destination }) =>
    [undefined, name, destination.type].includes(wanted),
  );
  if (chosen.length === 0) {
    const names = routes.map(({ name }) => name).join(', ');
    throw new InputError('usage', `No route has that name or type. The routes are ${names}.`);
  }
  const origin = linkOrigin(config);
  const problems = await Promise.all(chosen.map((route) => sendTrial(route, origin)));
  chosen.forEach(({ name }, index) => {
    const problem = problems[index];
    const place = `alerts[${config.alerts.findIndex((route) => route.name === name)}]`;
    const result = problem ?? 'Sent a trial alert and its resolution.';
    print(
      maskSecrets(`${problem ? 'FAILED' : 'ok    '} ${name} (${place}): ${result}`, config.secrets),
    );
  });
  if (!config.publicUrl) print(`Links lead to ${origin}. Set publicUrl to change that.`);
  return problems.some(Boolean) ? 1 : 0;
}
