import { hash } from 'node:crypto';
import { Cron } from 'croner';
import { uniq } from 'es-toolkit';
import { z } from 'zod';
import { ALERT_KINDS } from '@/lib/causes/alert-kinds';
import { FINDING_KINDS, isAdvisory } from '@/lib/causes/causes';
import { type AlertRoute, type Destination } from '@/lib/model/alert-route';
import { SEVERITIES } from '@/lib/model/finding';
import { matchesPattern } from '@/lib/model/name-pattern';
import { nearMiss } from '@/lib/text/near-miss';
import { choiceForm } from '../forms/choice';
import type { FileForms } from '../forms/file-forms';
import { checked, commaList, quoted, Refusal, switchForm, textForm } from '../forms/form';
import { durationForm } from '../forms/quantities';
import { destinationKeys, destinationOf } from './alert-destination';

function parseName(name: string): string {
  if (/^[\p{L}\p{N}#][\p{L}\p{N} ._-]{0,62}$/u.test(name)) return name;
  throw new Refusal('Use up to 63 letters, digits, spaces, dots, dashes and underscores.');
}

function parseCron(cron: string): string {
  const refusal = (why: string) =>
    new Refusal(`${quoted(cron)} ${why}. Mondays at 09:00 is "0 9 * * mon".`);
  let next: Date | null;
  try {
    next = new Cron(cron, { mode: '5-part' }).nextRun();
  } catch {
    throw refusal('is not a cron line of minute, hour, day, month and weekday');
  }
  if (!next) throw refusal('never comes');
  return cron;
}

function parseTimeZone(timeZone: string): string {
  try {
    return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  } catch {
    throw new Refusal(`${quoted(timeZone)} is not a time zone, such as UTC or Europe/Berlin.`);
  }
}

const reviewSection = z
  .strictObject({
    schedule: textForm(parseCron).describe('A cron line, such as `0 9 * * mon`.'),
    timeZone: textForm(parseTimeZone).prefault('UTC').describe("The schedule's time zone."),
    only: switchForm.prefault(false).describe('`true` sends this route no alerts.'),
  })
  .transform(({ schedule, ...rest }) => ({ cron: schedule, ...rest }));

/** An empty list would quietly match nothing. */
const filterForm = commaList.transform(
  checked((items) => {
    if (items.length === 0) throw new Refusal('This is empty. Leave it out to match everything.');
    return items;
  }),
);

function refuseAdvisories(kinds: string[]): string[] {
  const advisory = FINDING_KINDS.filter(isAdvisory).find((kind) => kinds.includes(kind));
  if (!advisory) return kinds;
  throw new Refusal(`${advisory} is an advisory, which opens no incident and makes no alert.`);
}

const routeKeys = (forms: FileForms) =>
  z.strictObject({
    ...destinationKeys(forms),
    name: textForm(parseName)
      .optional()
      .describe('For logs and pages. If not set, the type and a digest of the destination.'),
    clusters: filterForm.optional().describe('Only these clusters. `*` matches any text.'),
    kinds: filterForm
      .transform(checked(refuseAdvisories))
      .pipe(z.array(choiceForm(ALERT_KINDS)))
      .optional()
      .describe(
        'Only these kinds of finding, and `sight-lost`. `consumer-behind`, `rebalancing`, `rebalance-stuck`, `partitions-unassigned` and `records-expiring` go only where they or their team are named.',
      ),
    severity: choiceForm(SEVERITIES)
      .prefault('warning')
      .describe('The least severity: `warning` or `critical`.'),
    clients: filterForm
      .optional()
      .describe(
        'Only findings about these client ids or users, or about their consumer groups. `*` matches any text.',
      ),
    teams: filterForm
      .optional()
      .describe(
        "Only these teams' own trouble, and the cluster's faults that reach them. No other team's names are sent.",
      ),
    after: z
      .preprocess((value) => (value === '0' ? '0s' : value), durationForm('0s', '7d'))
      .prefault('2m')
      .describe('How long the trouble must have lasted.'),
    review: reviewSection.optional().describe('Also sends the weekly capacity review.'),
  });

type RouteKeys = z.output<ReturnType<typeof routeKeys>>;

/** Who hears it. A new password or mail server leaves this the same, as does a rotated file. */
function audienceOf(destination: Destination, keys: RouteKeys, forms: FileForms): string {
  if (destination.type === 'email') return destination.to.toSorted().join();
  const url = forms.pathOf(keys.urlFile) ?? destination.url;
  if (destination.type !== 'pagerduty') return url;
  return url + (forms.pathOf(keys.routingKeyFile) ?? destination.routingKey);
}

function toRoute(keys: RouteKeys, forms: FileForms): AlertRoute {
  const destination = destinationOf(keys, forms);
  if (keys.review && ['pagerduty', 'alertmanager'].includes(destination.type)) {
    throw new Refusal('A review would page someone. Use email, slack or webhook.', ['review']);
  }
  if (keys.review && keys.teams) {
    throw new Refusal("The review names every team's clients. Give it a route without teams.", [
      'review',
    ]);
  }
  const audience = audienceOf(destination, keys, forms);
  return {
    // Not its place in the list, or adding a route would send another's resolutions to it.
    name: keys.name ?? `${keys.type}-${hash('sha256', audience).slice(0, 6)}`,
    destination,
    clusters: keys.clusters ?? null,
    kinds: keys.kinds ?? null,
    clients: keys.clients ?? null,
    teams: keys.teams ?? null,
    leastSeverity: keys.severity,
    afterMs: keys.after,
    review: keys.review ?? null,
  };
}

function distinctNames(routes: AlertRoute[]): AlertRoute[] {
  routes.forEach(({ name, destination }, index) => {
    const first = routes.find((other) => other.name === name);
    if (JSON.stringify(first?.destination) === JSON.stringify(destination)) return;
    const problem = `Two routes that differ in where or how they send are named ${quoted(name)}. Give each its own name.`;
    throw new Refusal(problem, [index, 'name']);
  });
  return routes;
}

/** A destination has one view, and neither of these two holds the other. */
function oneViewEach(routes: AlertRoute[]): AlertRoute[] {
  routes.forEach(({ name, clients, teams }, index) => {
    if (teams || !clients || !routes.some((other) => other.name === name && other.teams)) return;
    const problem =
      'Another route to this destination is for teams. Give this one teams too, or a name of its own.';
    throw new Refusal(problem, [index, 'clients']);
  });
  return routes;
}

/** A misspelt team would quietly get no alerts. */
export const withKnownTeams = (routes: AlertRoute[], known: string[]): AlertRoute[] =>
  routes.map((route, index) => {
    const named = route.teams?.flatMap((pattern) => {
      const matching = known.filter((team) => matchesPattern(pattern, team));
      if (matching.length > 0) return matching;
      const near = nearMiss(pattern, known);
      const advice = near ? `Did you mean ${quoted(near)}?` : 'Add it under teams.';
      throw new Refusal(`There is no team ${quoted(pattern)}. ${advice}`, [
        'alerts',
        index,
        'teams',
      ]);
    });
    return { ...route, teams: named ? uniq(named) : null };
  });

export const routeSection = (forms: FileForms) =>
  routeKeys(forms).transform(checked((keys) => toRoute(keys, forms)));

export const alertsSection = (forms: FileForms) =>
  z.array(routeSection(forms)).transform(checked(distinctNames)).transform(checked(oneViewEach));
