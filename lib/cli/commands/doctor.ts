import type { Config } from '@/lib/config/load-config';
import { formatSetupReport, isComplete } from '@/lib/doctor/report-text';
import { runDoctor } from '@/lib/doctor/run-doctor';
import { requireCluster } from '../requirements';
import { maskSecrets, print } from '../terminal';

export async function doctor(config: Config): Promise<number> {
  requireCluster('doctor', config);
  const chosen = config.clusters.filter(({ name }) => name === (config.chosenName ?? name));
  const checked = await Promise.all(
    chosen.map(async (settings) => ({ name: settings.name, report: await runDoctor(settings) })),
  );
  const texts = checked.map(({ name, report }) => formatSetupReport(name, report).trimEnd());
  print(maskSecrets(texts.join('\n\n'), config.secrets));
  return checked.every(({ report }) => isComplete(report)) ? 0 : 1;
}
