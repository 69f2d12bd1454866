import { uniq } from 'es-toolkit';
import { rulesToAdd } from '@/lib/jmx-exporter-client/rules-to-add';
import { sourceOf } from '@/lib/model/mbeans';
import { listed } from '@/lib/model/readings';
import type { FeatureReport } from '@/lib/model/setup-report';
import { named } from '@/lib/text/named';
import { list, say } from '@/lib/text/words';
import type { AnsweredScrape, Evidence } from './evidence';

const namesOf = (nodes: AnsweredScrape[]) =>
  list(nodes.map(({ role, nodeId }) => named.node(role, nodeId)));

function lostSeries({ nodes, rules }: Evidence): FeatureReport[] {
  const losing = nodes.filter(({ lost }) => lost?.length);
  const [first] = losing;
  if (!first) return [];
  const lost = uniq(losing.flatMap((node) => node.lost ?? []));
  return [
    {
      name: 'Whole pages',
      status: 'missing',
      detail: say`Series have gone from the metrics of ${namesOf(losing)}, with no restart to explain it. What depends on them cannot be checked.`,
      fixes: [
        {
          text: "Undo the latest change to the exporter's rules, or to a proxy that filters its page or cuts it short. Series of these have gone:",
          snippet: sourceOf(...lost),
        },
        ...rulesToAdd(listed(first), lost, rules),
      ],
    },
  ];
}

function cachedPages(nodes: AnsweredScrape[]): FeatureReport[] {
  const cached = nodes.filter((node) => node.cached);
  if (cached.length === 0) return [];
  return [
    {
      name: 'Fresh pages',
      status: 'optional',
      detail: say`The same page came twice from ${namesOf(cached)}, so it is cached or stands still. A cached page is read at its own pace, which delays findings; one that stands still is a blind spot.`,
      fixes: [{ text: 'Point --metrics at the exporter itself, or shorten the cache before it.' }],
    },
  ];
}

function ruleFile({ nodes, rules }: Evidence): FeatureReport[] {
  const others = nodes.filter(({ ruleFileMismatch }) => ruleFileMismatch);
  const [first] = others;
  if (!rules || !first) return [];
  return [
    {
      name: 'Your rule file',
      status: first.role === 'broker' ? 'missing' : 'optional',
      detail: say`It does not fit the series of ${namesOf(others)}, so those are mapped without it. ${first.ruleFileMismatch ?? ''}`,
      fixes: [
        {
          text: 'Give --exporter-rules the file that the exporters run now, and restart Brakelight; or leave the flag out.',
        },
      ],
    },
  ];
}

/** What shows only when a page is held against the rule file, or against the pages before it. */
export const pageFeatures = (evidence: Evidence): FeatureReport[] => [
  ...ruleFile(evidence),
  ...lostSeries(evidence),
  ...cachedPages(evidence.nodes),
];
