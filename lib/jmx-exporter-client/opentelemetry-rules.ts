import { groupBy, uniq } from 'es-toolkit';
import { MBEANS } from '@/lib/model/mbeans';
import type { Gap } from './gaps';
import { keyOfTag } from './mapping/beans';
import { partsOf } from './metrics';
import { labelOf } from './rule-text';

function beansOf({ metric, phase = '', request }: Gap): string[] {
  const { objectName, tags } = MBEANS[metric];
  if (request) return [`${objectName.replace('*', phase)},request=${request}`];
  if (tags.includes('listener') || tags.includes('ip'))
    return [[objectName, ...tags.map((tag) => `${tag}=*`)].join()];
  return [tags.length > 0 ? `${objectName},*` : objectName];
}

function attributesOf({ metric }: Gap): string {
  const tags = MBEANS[metric].tags.filter((tag) => tag !== 'phase');
  return [
    ...Object.keys(partsOf(metric).fixedTags).map((key) => `${key}: param(${key})`),
    ...tags.map((tag) => `${tag === 'collector' ? 'name' : labelOf(tag)}: param(${keyOfTag(tag)})`),
  ].join(', ');
}

const nameOf = (...parts: (string | undefined)[]) =>
  parts.filter(Boolean).join('.').toLowerCase().replaceAll('-', '_');

/**
 * A file for `otel.jmx.config` that gives these beans the names of our own rules. All are gauges
 * with a unit in braces, so that no exporter adds a suffix or converts a value.
 */
export function openTelemetryRules(gaps: Gap[]): string {
  const byBean = groupBy(gaps, (gap) => {
    const { type, name } = partsOf(gap.metric);
    const beans = gap.request ? '' : beansOf(gap).join();
    return [
      nameOf('brakelight', type, name?.replace('*', gap.phase ?? '')),
      attributesOf(gap),
      beans,
    ].join('\n');
  });
  const rules = Object.entries(byBean).map(([key, group]) => {
    const [prefix, attributes] = key.split('\n');
    const mapped = uniq(group.map(({ metric }) => MBEANS[metric].attribute));
    const beans = uniq(group.flatMap(beansOf)).map((bean) => `'${bean}'`);
    const fields = [
      `beans: [${beans.join(', ')}]`,
      `prefix: ${prefix}.`,
      "type: gauge, unit: '{value}'",
      ...(attributes ? [`metricAttribute: { ${attributes} }`] : []),
      `mapping: { ${mapped.map((each) => `${each}: { metric: ${nameOf(each)} }`).join(', ')} }`,
    ];
    return `  - { ${fields.join(', ')} }`;
  });
  return ['rules:', ...rules].join('\n');
}
