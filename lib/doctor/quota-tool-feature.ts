import { noticeStrimzi } from '@/lib/analysis/quotas/as-code/strimzi';
import type { QuotaSetup } from '@/lib/analysis/quotas/commands';
import { valueOrNull } from '@/lib/model/outcome';
import type { FeatureReport } from '@/lib/model/setup-report';
import type { Evidence } from './evidence';

export function quotaSetupOf({ settings, admin, slow, nodes }: Evidence): QuotaSetup {
  const advertised = valueOrNull(admin?.metadata)?.brokers.map(({ host }) => host) ?? [];
  const configs = slow?.brokerConfigs.map(({ outcome }) => valueOrNull(outcome) ?? {}) ?? [];
  const scraped = settings.metrics.flatMap(({ url }) => URL.parse(url)?.hostname ?? []);
  const hosts = [...advertised, ...(settings.kafka?.bootstrap ?? []), ...scraped];
  return {
    tool: settings.diagnosis.quotaTool ?? null,
    strimzi: noticeStrimzi(hosts, configs, nodes),
    quotas: valueOrNull(admin?.quotas) ?? [],
  };
}

const FORMS = {
  shell: 'kafka-configs.sh commands',
  terraform: 'kafka_quota resources for Terraform',
  strimzi: 'patches of Strimzi’s KafkaUser resources',
};

/** A row only where a tool is set, or should be. */
export function quotaToolFeature(evidence: Evidence): FeatureReport[] {
  const name = 'Quotas as code';
  const { tool, strimzi } = quotaSetupOf(evidence);
  if (tool) {
    const detail = `Advice on quotas is given as ${FORMS[tool]}.`;
    return [{ name, status: 'works', detail, fixes: [] }];
  }
  if (!strimzi) return [];
  const fix = {
    text: "Set this in the cluster's entry in the --config file, or give --quota-tool strimzi. Without a User Operator, set it to shell.",
    snippet: 'quotaTool: strimzi',
  };
  const detail = `By ${strimzi.sign}, Strimzi seems to run this cluster. Its User Operator reverts a kafka-configs.sh change to a user’s quota within two minutes.`;
  return [{ name, status: 'optional', detail, fixes: [fix] }];
}
