import { triageReply } from '@/lib/answer/reply-schemas';
import { answerFromPrometheus } from '@/lib/collector/unstored/answer-from-prometheus';
import type { PrometheusTriageRequest } from '@/lib/config/triage-request';
import { InputError } from '@/lib/model/input-error';
import { parseTimeRange } from '@/lib/model/typed-time';
import { keepHeapTight } from '../heap';
import { maskSecrets, printError } from '../terminal';
import { printTriage } from '../triage-text';

function chosenClusters({ config: { clusters, chosenName } }: PrometheusTriageRequest) {
  const chosen = clusters.filter(({ name }) => name === (chosenName ?? name));
  const lacking = chosen.find(({ prometheus }) => !prometheus);
  if (chosen.length > 0 && !lacking) return chosen;
  throw new InputError(
    'usage',
    `${lacking ? `Cluster “${lacking.name}” has no Prometheus` : 'No cluster is configured'}. Give --prometheus URL, pick another with --name, or ask a running server with --url.`,
  );
}

export async function triagePrometheus(request: PrometheusTriageRequest): Promise<number> {
  const { config, question, times } = request;
  const now = Date.now();
  const range = parseTimeRange(times, now);
  const warn = (problem: string) => printError(maskSecrets(problem, config.secrets));
  keepHeapTight();
  const replies = [];
  for (const settings of chosenClusters(request)) {
    const answer = await answerFromPrometheus(settings, { range, question, now }, warn);
    replies.push({ cluster: settings.name, ...triageReply.parse({ ...range, ...answer }) });
  }
  return printTriage(replies, request);
}
