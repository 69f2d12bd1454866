import { tellIncident } from '@/lib/answer/tell';
import { messageOf } from '@/lib/io/error-text';
import type { Logger } from '@/lib/model/logger';
import type { Failure } from '@/lib/model/outcome';
import type { PollBatch } from '@/lib/model/poll-batch';
import { NO_ANSWER_YET, PROMETHEUS_SOURCE } from '@/lib/model/setup-report';
import { formatDuration } from '@/lib/model/units';
import { withFixes } from '@/lib/prometheus/prometheus-error';
import { plainText } from '@/lib/text/plain-text';
import { createTroubleLog } from './trouble-log';

const inOneLine = (text: string) => text.replace(/\n\s*/g, ' ');

export type StateLog = ReturnType<typeof createStateLog>;

/** Logs what changes about one cluster, and nothing while all stays as it is. */
export function createStateLog(logger: Logger, cluster: string) {
  const states = new Map<string, string>();
  let prometheusProblem: string | null = null;

  function changes(subject: string, state: string): boolean {
    const isNew = states.get(subject) !== state;
    states.set(subject, state);
    return isNew;
  }

  function source(name: string, failure: Failure | null) {
    if (!changes(name, failure?.code ?? 'read')) return;
    if (failure)
      logger.warn(`Cannot read ${name}: ${failure.message}`, { cluster, code: failure.code });
    else logger.info(`Reading ${name}.`, { cluster });
  }

  /** Its trouble is said once, with the flags to choose among, and not again for each broker. */
  function prometheus({ setup }: PollBatch) {
    const row = setup?.sources.find(({ name }) => name === PROMETHEUS_SOURCE);
    if (!row || row.detail === NO_ANSWER_YET) return;
    prometheusProblem = row.reached ? null : row.detail;
    if (!changes(PROMETHEUS_SOURCE, prometheusProblem?.replace(/[\d.]+/g, '') ?? 'read')) return;
    if (row.reached)
      logger.info(`Reading Prometheus at ${row.address}. ${row.detail}`, { cluster });
    else
      logger.warn(
        `Cannot read Prometheus: ${inOneLine(withFixes({ ...row, message: row.detail }))}`,
        {
          cluster,
        },
      );
  }

  function incidents({ at, judgement }: PollBatch) {
    for (const incident of judgement.incidents) {
      const { id, kind, closedAt } = incident;
      const summary = () => plainText(tellIncident(incident, at).summary);
      const fields = { cluster, incident: id, kind };
      if (closedAt !== null) {
        states.delete(id);
        logger.info(`Incident closed: ${summary()}`, fields);
      } else if (changes(id, 'open')) logger.warn(`Incident open: ${summary()}`, fields);
    }
  }

  function failures({ judgement }: PollBatch) {
    for (const { kind, error } of judgement.failures) {
      if (!changes(`check ${kind}`, error instanceof Error ? error.name : 'failed')) continue;
      const stack = error instanceof Error ? error.stack : undefined;
      logger.error(`A check failed, and is a blind spot while it does: ${messageOf(error)}`, {
        cluster,
        kind,
        stack,
      });
    }
  }

  return {
    trouble: createTroubleLog(logger, { cluster }),

    poll(batch: PollBatch, adminPending: boolean): void {
      const interval = formatDuration(batch.intervalMs);
      if (changes('interval', interval)) logger.info(`Polling every ${interval}.`, { cluster });
      if (batch.admin && !adminPending) source('the admin API', batch.admin.failure);
      prometheus(batch);
      for (const { role, nodeId, status, failure } of batch.nodes) {
        if (failure && failure.message === prometheusProblem) continue;
        if (status === 'read' || status === 'failed')
          source(`the metrics of ${role} ${nodeId}`, failure);
      }
      incidents(batch);
      failures(batch);
    },
  };
}
