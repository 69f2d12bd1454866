import { ArrowRight } from 'lucide-react';
import { runbookLink, type ClusterLinks } from '@/app/_lib/links';
import type { ReportedFinding } from '@/lib/model/triage';
import type { Words } from '@/lib/model/words';
import { clause, joined, list, say } from '@/lib/text/words';
import { FirstAdvice } from './advice-list';
import { Badge, ToneIcon } from './badge';
import { EvidenceList } from './evidence-list';
import { Fold } from './fold';
import { Link } from './link';
import { SubjectLinks } from './names';
import { Prose } from './prose';
import { Time } from './time';

const MOST_EFFECTS = 2;

export const Action = ({ children, quiet }: { children: Words; quiet?: boolean }) => (
  <p data-action className={`flex gap-1.5 wrap-anywhere ${quiet ? 'text-muted' : 'font-medium'}`}>
    <ArrowRight
      aria-hidden
      className={`mt-[0.2em] size-[1.15em] shrink-0 ${quiet ? '' : 'text-accent'}`}
    />
    <span className="min-w-0">
      <span className="sr-only">What to do: </span>
      <Prose>{children}</Prose>
    </span>
  </p>
);

export function FindingEvidence({
  finding: { measuredAt, evidence, effects },
}: {
  finding: ReportedFinding;
}) {
  return (
    <div className="space-y-1">
      <p className="eyebrow">
        Evidence, as of <Time at={measuredAt} />
      </p>
      <EvidenceList evidence={evidence} />
      {effects.length > 0 && <p className="eyebrow pt-2">What it causes</p>}
      {effects.map((effect, index) => (
        <div key={index} className="text-[13px] leading-5">
          <p className="wrap-anywhere">
            <Prose>{effect.summary}</Prose>
          </p>
          <Fold plain title="Its evidence">
            <EvidenceList evidence={effect.evidence} />
          </Fold>
        </div>
      ))}
    </div>
  );
}

/** Its last stretch. The whole of `when` is in the fold. */
function When({ finding: { spells, state, occurrences } }: { finding: ReportedFinding }) {
  const [first, last] = [spells[0], spells.at(-1)];
  if (!first || !last) return null;
  const lead = {
    holds: first.startSeen ? 'Since' : 'Since at least',
    ended: 'Ended',
    over: 'Over; last seen',
    'out-of-sight': 'Out of sight since',
  }[state];
  return (
    <span className={`text-muted text-xs ${state === 'holds' ? 'max-sm:hidden' : ''}`}>
      {occurrences > 1 && state === 'holds' ? `On and off ${lead.toLowerCase()}` : lead}{' '}
      <Time at={last.until ?? first.since} />
    </span>
  );
}

/** Its symptoms, which have no row of their own. */
export function Effects({ finding: { effects, ongoing } }: { finding: ReportedFinding }) {
  if (effects.length === 0) return null;
  const told = effects.map(
    (effect) =>
      say`${clause(effect.title)} (${ongoing && !effect.ongoing ? 'earlier: ' : ''}${clause(effect.figure)})`,
  );
  return <Prose>{say`Led to ${list(told, MOST_EFFECTS)}. `}</Prose>;
}

/** A cause with its figure and its action. The sentence, evidence and commands unfold beneath. */
export function FindingRow({ finding, links }: { finding: ReportedFinding; links: ClusterLinks }) {
  const { kind, title, advisory, severity, ongoing, summary, notes, when, advice } = finding;
  return (
    <article
      data-finding={kind}
      className="relative grid min-h-15 content-start break-inside-avoid grid-cols-1 gap-x-5 px-3 py-2 text-[13px] leading-5 lg:grid-cols-[minmax(0,5fr)_minmax(0,5fr)_minmax(0,7fr)_4rem]"
    >
      <header className="flex gap-2 max-lg:pr-18 lg:row-span-2">
        <ToneIcon tone={severity} className={`mt-0.5 size-4 ${ongoing ? '' : 'grayscale'}`} />
        <div className="flex min-w-0 flex-1 flex-wrap content-start items-baseline gap-x-2">
          <h3 className="text-sm font-semibold">
            <span className="sr-only">{advisory ? 'advisory' : severity}: </span>
            {title}
          </h3>
          {!advisory && <When finding={finding} />}
          <span className="max-lg:hidden basis-full" />
          <SubjectLinks subject={finding.subject} />
          {finding.expected && <Badge>Expected</Badge>}
          {finding.possible && <Badge>May not concern you</Badge>}
        </div>
      </header>
      <p data-figure className="wrap-anywhere max-lg:pl-6">
        <Prose>{finding.figure}</Prose>
      </p>
      <div className="max-lg:pl-0.5">
        <Action quiet={!ongoing}>{finding.action}</Action>
      </div>
      {(finding.effects.length > 0 || notes.length > 0) && (
        <p
          className={`text-muted line-clamp-1 text-xs leading-5 wrap-anywhere max-lg:pl-6 lg:col-span-2 lg:col-start-2 ${finding.effects.length > 0 ? '' : 'max-sm:hidden'}`}
        >
          <Effects finding={finding} />
          <Prose>{joined(notes, ' ')}</Prose>
        </p>
      )}
      {finding.incidentId && (
        <Link
          href={links.incident(finding.incidentId)}
          className="link absolute top-8 right-3 py-0.5 text-xs leading-5 max-lg:hidden"
        >
          Incident
        </Link>
      )}
      <Fold
        plain
        title="Details"
        className="col-span-full lg:row-start-3 [&>summary]:absolute [&>summary]:top-1.5 [&>summary]:right-2"
      >
        <p className="border-t pt-2 wrap-anywhere">
          <Prose>{summary}</Prose> {!advisory && <Prose>{when}</Prose>}{' '}
          <Link href={runbookLink(kind)}>Runbook</Link>
          {finding.incidentId && (
            <Link href={links.incident(finding.incidentId)} className="link ml-2 lg:hidden">
              Incident
            </Link>
          )}
        </p>
        <div className="grid grid-cols-1 gap-x-8 gap-y-4 pb-1 lg:grid-cols-2">
          <div className="space-y-2">
            <p className="eyebrow">What to do</p>
            <FirstAdvice advice={advice} />
          </div>
          <FindingEvidence finding={finding} />
        </div>
      </Fold>
    </article>
  );
}
