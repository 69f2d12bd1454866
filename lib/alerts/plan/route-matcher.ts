import { uniq } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import type { AlertRoute } from '@/lib/model/alert-route';
import type { Finding } from '@/lib/model/finding';
import { MINUTE_MS } from '@/lib/model/time-range';
import type { Latest } from './incident-message';
import { takesFinding } from './route-match';

/** Asking reads the team's whole view, which forty teams cannot do at every poll of a long incident. */
const ASK_AGAIN_MS = 5 * MINUTE_MS;
const MOST_ANSWERS = 100_000;

export type Takes = (route: AlertRoute, finding: Finding) => boolean;

/** Gives the test of whether a route takes one of these findings, its teams included. */
export function createRouteMatcher(routes: AlertRoute[]) {
  const answers = new LRUCache<string, boolean>({
    maxSize: MOST_ANSWERS,
    sizeCalculation: () => 1,
  });
  const teamsOf = (finding: Finding) =>
    uniq(routes.flatMap((route) => (takesFinding(route, finding) ? (route.teams ?? []) : [])));

  return async (findings: Finding[], latest: Latest): Promise<Takes> => {
    const concerned = new Map<Finding['id'], string[]>();
    for (const finding of findings) {
      const teams: string[] = [];
      // A finding that reaches further begins a new spell.
      const spell = finding.spells.at(-1)?.since ?? finding.since;
      const round = Math.floor((finding.lastHeldAt - spell) / ASK_AGAIN_MS);
      for (const team of teamsOf(finding)) {
        const key = JSON.stringify([team, finding.id, spell, round]);
        const concerns = answers.get(key) ?? (await latest.asTeams([team]).concerns(finding));
        answers.set(key, concerns);
        if (concerns) teams.push(team);
      }
      concerned.set(finding.id, teams);
    }
    return (route, finding) =>
      takesFinding(route, finding) &&
      (route.teams?.some((team) => concerned.get(finding.id)?.includes(team)) ?? true);
  };
}
