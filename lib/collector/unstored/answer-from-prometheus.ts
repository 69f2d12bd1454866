import { createAdminSource } from '@/lib/kafka/admin-source';
import type { ClusterSettings } from '@/lib/model/cluster-settings';
import type { Answer } from '@/lib/model/triage';
import { PrometheusError, withFixes } from '@/lib/prometheus/prometheus-error';
import { createPrometheusSource } from '@/lib/prometheus/source';
import { answerFromPolls, rangeToRead, type Asked } from './answer-from-polls';

type Warn = (problem: string) => void;

/** Kafka is asked only which host is which broker: what else it knows is of the present. */
async function listBrokers({ kafka, limits }: ClusterSettings, warn: Warn) {
  if (!kafka) return undefined;
  const admin = createAdminSource(kafka, limits);
  const { metadata } = await admin.read();
  await admin.close();
  if (metadata.ok) return metadata.value.brokers;
  warn(`Kafka did not answer, so only labels tell the brokers’ ids. ${metadata.failure.message}`);
  return undefined;
}

/** Reads a range from a cluster's Prometheus and judges it, storing nothing. */
export async function answerFromPrometheus(
  settings: ClusterSettings,
  asked: Asked,
  warn: Warn,
): Promise<Answer> {
  const options = {
    signal: new AbortController().signal,
    brokers: await listBrokers(settings, warn),
  };
  const source = createPrometheusSource(settings);
  async function* polls() {
    const range = rangeToRead(asked);
    let isEmpty = true;
    for await (const poll of source.polls(range, options)) {
      isEmpty = false;
      yield poll;
    }
    if (isEmpty) warn(withFixes(await source.whyEmpty(range, options)));
  }
  try {
    return await answerFromPolls(settings, polls(), asked);
  } catch (error) {
    throw error instanceof PrometheusError ? new Error(withFixes(error), { cause: error }) : error;
  } finally {
    source.close();
  }
}
