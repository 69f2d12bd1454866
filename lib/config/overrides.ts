import { resolve } from 'node:path';
import { set, unset } from 'es-toolkit/compat';
import type { z } from 'zod';
import { InputError } from '@/lib/model/input-error';
import { explainIssues, formatPath } from './explain-issue';
import { type Environment, interpolate } from './file/interpolate';
import { configKeyOf, type FlagKey, type Given, PROMETHEUS_FLAGS } from './flags';
import { textForm } from './forms/form';
import { DEFAULT_NAME, intervalForm, nameForm } from './sections/cluster';

export type Section = Record<string, unknown>;
type Lookup = (key: FlagKey) => Given | undefined;

export const isSection = (value: unknown): value is Section =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Checks a flag or variable that is no part of the config. */
export function parseGiven<T>(form: z.ZodType<T>, { value, origin }: Given): T {
  const result = form.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  throw new InputError('usage', `${origin}: ${explainIssues(result.error.issues).problem}`);
}

/** The clusters that the cluster flags are meant for. Adds one to the list if they describe it. */
function clustersMeant(clusters: Section[], lookup: Lookup, env: Environment): Section[] {
  const [name, interval] = [lookup('name'), lookup('interval')];
  const source =
    lookup('prometheus') ?? lookup('bootstrap') ?? lookup('metrics') ?? lookup('commandConfig');
  const wanted = name && parseGiven(nameForm, name);
  if (interval) parseGiven(intervalForm, interval);
  if (clusters.length === 1) return clusters;

  const writtenName = textForm((text) => interpolate(text, env)).pipe(nameForm);
  const names = clusters.map(({ name }) => writtenName.safeParse(name ?? DEFAULT_NAME).data);
  const named = clusters[names.indexOf(wanted ?? '')];
  if (named) return [named];
  if (source && (name || clusters.length === 0)) return clusters.slice(clusters.push({}) - 1);
  const unplaced =
    source ?? name ?? lookup('selector') ?? lookup('brokerLabel') ?? lookup('exporterRules');
  if (!unplaced || clusters.length === 0) return clusters;
  throw new InputError(
    'usage',
    `${unplaced.origin}: The config file has several clusters. Name one with --name: ${names.join(', ')}.`,
  );
}

/** Writes the flags for Prometheus into a cluster, and returns the origin of each key that it set. */
function overridePrometheus(cluster: Section, lookup: Lookup): [key: string, origin: string][] {
  if (typeof cluster.prometheus === 'string') cluster.prometheus = { url: cluster.prometheus };
  if (!cluster.prometheus && !lookup('prometheus')) return [];
  const given = PROMETHEUS_FLAGS.flatMap((flag) => {
    const setting = lookup(flag);
    return setting ? [{ key: configKeyOf(flag), ...setting }] : [];
  });
  return given.flatMap(({ key, value, origin }) => {
    // A secret replaces the other way of giving it.
    unset(cluster, key.endsWith('File') ? key.slice(0, -'File'.length) : `${key}File`);
    set(cluster, key, key.endsWith('File') && /^[^~]/.test(value) ? resolve(value) : value);
    const section = key.replace(/\.\w+$/, '');
    const keys = section === 'prometheus' ? [key] : [key, section];
    return keys.map((each): [string, string] => [each, origin]);
  });
}

/**
 * Writes flags and variables over the file's data, so that one schema checks all three.
 * Returns the flag or variable behind each key that it set.
 */
export function applyOverrides(
  data: Section,
  lookup: Lookup,
  env: Environment,
): Map<string, string> {
  const origins = new Map<string, string>();
  const override = (section: Section, path: PropertyKey[], key: FlagKey) => {
    const setting = lookup(key);
    if (!setting) return;
    const { value, origin } = setting;
    const isPath = ['dataDir', 'commandConfig', 'exporterRules'].includes(key);
    section[configKeyOf(key)] = isPath && /^[^~]/.test(value) ? resolve(value) : value;
    origins.set(formatPath([...path, configKeyOf(key)]), origin);
  };

  for (const key of ['host', 'port', 'publicUrl', 'dataDir', 'databaseUrl', 'logFormat'] as const) {
    override(data, [], key);
  }
  if (lookup('databaseUrl')) delete data.databaseUrlFile;
  if (lookup('password')) {
    const auth = (data.auth = isSection(data.auth) ? data.auth : {});
    delete auth.passwordFile;
    override(auth, ['auth'], 'password');
  }

  const clusters = (data.clusters ??= []);
  if (!Array.isArray(clusters) || !clusters.every(isSection)) return origins;
  for (const cluster of clustersMeant(clusters, lookup, env)) {
    for (const [key, origin] of overridePrometheus(cluster, lookup)) {
      origins.set(`clusters[${clusters.indexOf(cluster)}].${key}`, origin);
    }
    if (lookup('commandConfig')) cluster.tls = cluster.sasl = undefined;
    for (const key of [
      'name',
      'bootstrap',
      'metrics',
      'exporterRules',
      'commandConfig',
      'interval',
      'quotaTool',
    ] as const) {
      override(cluster, ['clusters', clusters.indexOf(cluster)], key);
    }
  }
  const stray = PROMETHEUS_FLAGS.map(lookup).find((each) => each?.origin.startsWith('--'));
  if (stray && !clusters.some(({ prometheus }) => prometheus)) {
    throw new InputError('usage', `${stray.origin}: This needs --prometheus URL too.`);
  }
  return origins;
}
