import { uniq } from 'es-toolkit';
import type { Relabelling } from '@/lib/model/prometheus-health';
import type { SetupFix } from '@/lib/model/setup-report';

/** A quota's series have no name until its first client comes. */
const OF_QUOTAS =
  '.*(produce|fetch|request|mutation).*(byte.?rate|request.?time|mutation.?rate|throttle.?time|queue.?size)(_value)?';
const OF_A_BROKER = '(kafka|brakelight|jvm|java|jmx|process)_.*';

const fits = (pattern: string, name: string) => new RegExp(`^${pattern}$`, 'i').test(name);

export const isOfQuota = (name: string): boolean => fits(OF_QUOTAS, name);

const asPattern = (name: string) => name.replace(/[^\w:]/g, '.');

/** Where the server does not say what it drops, the rule keeps all that a broker's exporter gives. */
export function keepFix(found: Pick<Relabelling, 'droppedNames' | 'storedNames'>): SetupFix {
  const { droppedNames, storedNames } = found;
  const withOwnPrefix = storedNames
    .filter((name) => !fits(OF_A_BROKER, name))
    .map((name) => `${asPattern(name.split(/[_.]/)[0] ?? '')}([_.].*)?`);
  const patterns = droppedNames
    ? [
        ...storedNames.map(asPattern),
        ...droppedNames.map((name) => `${asPattern(name)}(_total|_count|_sum|_info)?`),
        `(?i:${OF_QUOTAS})`,
      ]
    : [`(?i:${OF_A_BROKER})`, ...withOwnPrefix];
  return {
    text: "Your exporters may need no change. In the brokers' scrape job, put this in place of the rules that drop or keep series, or add its regex to your keep rule. Do the same under write_relabel_configs if the series are sent on:",
    snippet: `metric_relabel_configs:\n  - source_labels: [__name__]\n    regex: '${uniq(patterns).join('|')}'\n    action: keep`,
  };
}
