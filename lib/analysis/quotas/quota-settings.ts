import type { Settings } from '@/lib/model/admin-snapshot';
import { QUOTA_KEYS } from '@/lib/model/quota';

/** The broker measures a rate over `samples` spans of `sampleSeconds` each. */
export interface QuotaWindow {
  samples: number;
  sampleSeconds: number;
  /** The settings were not read, so these are Kafka's defaults. */
  assumed: boolean;
  /** Brokers disagree, and this is the shortest. */
  varies: boolean;
}

const KAFKA_DEFAULT = { samples: 11, sampleSeconds: 1 };

export const windowSeconds = ({ samples, sampleSeconds }: QuotaWindow): number =>
  samples * sampleSeconds;

export function quotaWindow(brokerConfigs: Iterable<Settings>, key: string): QuotaWindow {
  const prefix = key === QUOTA_KEYS.mutation ? 'controller.quota' : 'quota';
  const windows = [...brokerConfigs]
    .map((settings) => ({
      samples: Number(settings[`${prefix}.window.num`]),
      sampleSeconds: Number(settings[`${prefix}.window.size.seconds`]),
      assumed: false,
      varies: false,
    }))
    .filter((window) => windowSeconds(window) > 0)
    .sort((a, b) => windowSeconds(a) - windowSeconds(b));
  const [shortest] = windows;
  if (!shortest) return { ...KAFKA_DEFAULT, assumed: true, varies: false };
  return {
    ...shortest,
    varies: windows.some((window) => windowSeconds(window) !== windowSeconds(shortest)),
  };
}

/** Null where no broker is known to run a quota plugin. */
export function pluginWarning(brokerConfigs: Iterable<Settings>): string | null {
  const plugin = [...brokerConfigs]
    .map((settings) => settings['client.quota.callback.class'])
    .find(Boolean);
  if (!plugin) return null;
  return `The brokers run the quota plugin ${plugin}. It decides the limits and who shares them, so the listed quotas may not be the ones enforced, and changing one may do nothing.`;
}

/** The most handler and network threads that a broker has; each listener has network threads of its own. */
export function mostThreads(configs: Iterable<Settings>): number | null {
  const counts = [...configs].map(
    (settings) =>
      Number(settings['num.io.threads'] ?? NaN) +
      Number(settings['num.network.threads'] ?? NaN) *
        (settings.listeners?.split(',').length ?? NaN),
  );
  return counts.length > 0 && counts.every(Number.isFinite) ? Math.max(...counts) : null;
}
