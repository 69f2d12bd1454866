import { CAUSES } from '@/lib/causes/causes';
import { SIGHT_LOST, type AlertRoute } from '@/lib/model/alert-route';
import { worseSeverity, type Finding, type Severity } from '@/lib/model/finding';
import { matchesAny } from '@/lib/model/name-pattern';

export const takesCluster = ({ clusters }: AlertRoute, name: string): boolean =>
  !clusters || matchesAny(clusters, name);

const takesSeverity = ({ leastSeverity, review }: AlertRoute, severity: Severity) =>
  !review?.only && worseSeverity(severity, leastSeverity) === severity;

/** By every filter but `teams`, which takes a look at the cluster. */
export function takesFinding(
  route: AlertRoute,
  { kind, severity, subject, reach }: Finding,
): boolean {
  const { kinds, clients, teams } = route;
  const { alertsOnlyByName, alertsAlsoAs } = CAUSES[kind];
  const names = [subject.clientId, subject.user, ...(reach.clients ?? [])].filter(
    (name) => name !== undefined,
  );
  return (
    takesSeverity(route, severity) &&
    (kinds?.some((one) => one === kind || one === alertsAlsoAs) ??
      (!alertsOnlyByName || teams !== null)) &&
    (!clients || names.some((name) => matchesAny(clients, name)))
  );
}

/** A route for some clients or teams hears of lost sight only if it asks to. */
export const takesLostSight = (route: AlertRoute, severity: Severity): boolean =>
  takesSeverity(route, severity) &&
  (route.kinds?.includes(SIGHT_LOST) ?? !(route.clients ?? route.teams));
