import { SeverityBadge } from '@/app/_components/badge';
import { EvidenceList } from '@/app/_components/evidence-list';
import { AdviceList } from '@/app/_components/advice-list';
import { Prose } from '@/app/_components/prose';
import { SourceNote } from '@/app/_components/source-note';
import type { Action } from '@/lib/analysis/capacity/review';
import { ACTION_SOURCES } from './review-sources';

export function ActionList({ actions }: { actions: Action[] }) {
  return (
    <ol className="space-y-2.5">
      {actions.map(({ kind, severity, summary, evidence, advice }, index) => (
        <li key={index} data-action={kind} className="card break-inside-avoid">
          <div className="flex flex-wrap items-center justify-between gap-x-2.5 gap-y-1 border-b px-4 py-2.5">
            <SeverityBadge severity={severity} />
            <h3 className="min-w-0 flex-1 font-semibold wrap-anywhere max-sm:order-last max-sm:basis-full">
              {index + 1}. <Prose>{summary}</Prose>
            </h3>
            <SourceNote source={ACTION_SOURCES[kind]} />
          </div>
          <div className="grid grid-cols-1 gap-x-8 gap-y-2 px-4 py-2 lg:grid-cols-2 print:grid-cols-2">
            <EvidenceList evidence={evidence} />
            <div className="py-1.5 [&>ol]:list-none [&>ol]:pl-0">
              <AdviceList advice={advice} />
            </div>
          </div>
        </li>
      ))}
    </ol>
  );
}
