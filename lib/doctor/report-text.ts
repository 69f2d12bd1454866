import { howMapped, mappingsSummary, seriesOf } from '@/lib/model/setup-mappings';
import type {
  FeatureReport,
  MappingReport,
  SetupReport,
  SourceReport,
} from '@/lib/model/setup-report';
import { scrapeCostOf, setupSteps, setupSummary, type SetupStep } from '@/lib/model/setup-steps';
import { formatList } from '@/lib/model/units';
import type { InPlainText } from '@/lib/model/words';
import { inPlainText } from '@/lib/text/plain-text';

const LABELS = { works: 'ok', missing: 'MISSING', optional: 'off', unchecked: 'unknown' };
const LABEL_WIDTH = 9;

const row = (label: string, text: string) => `  ${label.padEnd(LABEL_WIDTH)}${text}`;

function sourceLines(source: InPlainText<SourceReport>): string[] {
  const { name, address, reached, detail } = source;
  return [
    row(reached ? 'ok' : 'FAILED', address ? `${name} at ${address}` : name),
    row('', `${detail} ${scrapeCostOf(source)}`.trimEnd()),
  ];
}

const featureLine = ({ name, status, detail }: InPlainText<FeatureReport>) =>
  row(LABELS[status], `${name}: ${detail}`);

/** Only those that cannot be read, or lag, get a line. */
function mappingLines(all: MappingReport[] = []): string[] {
  if (all.length === 0) return [];
  const troubled = all.filter(({ by, lags }) => !by || lags);
  return [
    `  ${mappingsSummary(all)} The Setup page lists them all.`,
    ...troubled.map(
      (one) => `  ${seriesOf(one)} = ${one.mbean} ${one.attribute}. ${howMapped(one, all)}`,
    ),
  ];
}

/** Snippets keep their own indentation, so that they can be pasted into YAML. */
const stepLines = ({ mends, text, snippet }: InPlainText<SetupStep>, index: number) => [
  ...(index > 0 ? [''] : []),
  `  ${index + 1}. For ${formatList(mends)}: ${text}`,
  ...(snippet ? ['', snippet.trimEnd()] : []),
];

export function formatSetupReport(name: string, found: SetupReport): string {
  const [report, steps] = [inPlainText(found), inPlainText(setupSteps(found))];
  const sections: [string, string[]][] = [
    ['Sources', report.sources.flatMap(sourceLines)],
    ['Features', report.features.map(featureLine)],
    ['Mappings', mappingLines(found.mappings)],
    ['To fix', steps.filter(({ required }) => required).flatMap(stepLines)],
    ['Optional', steps.filter(({ required }) => !required).flatMap(stepLines)],
  ];
  const text = [
    `Cluster ${name}`,
    ...sections.flatMap(([title, lines]) => (lines.length ? [[title, ...lines].join('\n')] : [])),
    setupSummary(report),
  ].join('\n\n');
  // Hosts and certificate names come from outside, and must not steer the terminal.
  return text.replace(/[^\P{Cc}\n]/gu, '\uFFFD');
}
