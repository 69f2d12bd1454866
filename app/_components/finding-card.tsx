import { runbookLink, type ClusterLinks } from '@/app/_lib/links';
import { isAdvisory, type Advice, type Finding } from '@/lib/model/finding';
import { FINDING_TITLES } from '@/lib/model/finding-titles';
import type { ReportedFinding } from '@/lib/model/triage';
import { formatDuration } from '@/lib/model/units';
import { Badge, SeverityBadge } from './badge';
import { CommandBlock } from './command-block';
import { EvidenceList } from './evidence-list';
import { Link } from './link';
import { SubjectLinks } from './names';
import { Prose } from './prose';
import { Time } from './time';

export function AdviceList({
  advice,
  links,
  start,
}: {
  advice: Advice[];
  links?: ClusterLinks;
  start?: number;
}) {
  return (
    <ol
      start={start}
      className="marker:text-muted list-decimal space-y-2 pl-5 text-[13px] leading-5"
    >
      {advice.map(({ text, command, undo }, index) => (
        <li key={index} className="space-y-1.5 wrap-anywhere">
          <p>{links ? <Prose links={links}>{text}</Prose> : text}</p>
          {command && <CommandBlock text={command} />}
          {undo && (
            <details>
              <summary className="text-muted w-fit text-xs">To undo it</summary>
              <div className="mt-1.5">
                <CommandBlock text={undo} />
              </div>
            </details>
          )}
        </li>
      ))}
    </ol>
  );
}

const SHORT_ADVICE = 3;

/** Long advice shows its first point and its first command; the rest waits behind a click. */
function FirstAdvice({ advice, links }: { advice: Advice[]; links: ClusterLinks }) {
  if (advice.length <= SHORT_ADVICE) return <AdviceList advice={advice} links={links} />;
  const second = Math.max(
    advice.findIndex(({ command }) => command),
    1,
  );
  const first = advice.filter((_, index) => index === 0 || index === second);
  const rest = advice.filter((point) => !first.includes(point));
  return (
    <>
      <AdviceList advice={first} links={links} />
      <details>
        <summary className="text-muted hover:text-ink mb-1.5 w-fit text-xs font-medium">
          {rest.length} more points
        </summary>
        <AdviceList advice={rest} links={links} start={first.length + 1} />
      </details>
    </>
  );
}

interface FindingCardProps {
  finding: Finding & Partial<ReportedFinding>;
  links: ClusterLinks;
  /** Evidence and advice wait behind a click. */
  folded?: boolean;
}

export function FindingCard({ finding, links, folded = false }: FindingCardProps) {
  const { kind, since, evidence, advice, effects = [], occurrences = 1 } = finding;
  const ongoing = finding.ongoing ?? finding.until === null;
  const summary = ongoing || finding.ongoing === false ? finding.summary : finding.pastSummary;
  const lastedMs = (finding.until ?? finding.lastHeldAt) - since;
  const body = (
    <div className="grid grid-cols-1 gap-x-8 gap-y-4 px-4 py-3 lg:grid-cols-2">
      <div className="space-y-1">
        <h4 className="eyebrow">Evidence</h4>
        <EvidenceList evidence={evidence} links={links} />
        {effects.length > 0 && <h4 className="eyebrow pt-2">What it causes</h4>}
        {effects.map((effect, index) => (
          <details key={index} className="text-[13px] leading-5">
            <summary className="marker:text-muted wrap-anywhere">
              <Prose>{effect.summary}</Prose>
            </summary>
            <div className="pl-4">
              <EvidenceList evidence={effect.evidence} links={links} />
            </div>
          </details>
        ))}
      </div>
      <div className="space-y-2">
        <h4 className="eyebrow">What to do</h4>
        <FirstAdvice advice={advice} links={links} />
      </div>
    </div>
  );

  return (
    <article data-finding={kind} className="card break-inside-avoid">
      <header className="space-y-1.5 border-b px-4 py-3">
        <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1 text-[13px]">
          {isAdvisory(kind) ? (
            <Badge>Advisory</Badge>
          ) : (
            <SeverityBadge severity={finding.severity} />
          )}
          <h3 className="text-sm font-semibold">{FINDING_TITLES[kind]}</h3>
          <SubjectLinks links={links} subject={finding.subject} />
          {finding.expected && <Badge>Expected</Badge>}
          {!ongoing && <Badge>{finding.until === null ? 'Out of sight' : 'Ended'}</Badge>}
          <span className="text-muted flex flex-wrap items-center gap-x-3 text-xs sm:ml-auto">
            {!isAdvisory(kind) && (
              <span>
                {ongoing ? 'Since' : 'From'} <Time at={since} />
                {lastedMs > 0 && ` · ${formatDuration(lastedMs)}`}
                {occurrences > 1 && ` · ${occurrences} times`}
              </span>
            )}
            {finding.incidentId && <Link href={links.incident(finding.incidentId)}>Incident</Link>}
            <Link href={runbookLink(kind)}>Runbook</Link>
          </span>
        </div>
        <p className="wrap-anywhere">
          <Prose links={links}>{summary}</Prose>
        </p>
      </header>
      {folded ? (
        <details>
          <summary className="text-muted hover:text-ink px-4 py-2 text-xs font-medium">
            Evidence and what to do
          </summary>
          {body}
        </details>
      ) : (
        body
      )}
    </article>
  );
}
