import type { ReactNode } from 'react';
import { Badge } from '@/app/_components/badge';
import { Measured } from '@/app/_components/figures';
import { Fold } from '@/app/_components/fold';
import { Link } from '@/app/_components/link';
import { SubjectLinks } from '@/app/_components/names';
import { Prose } from '@/app/_components/prose';
import { SourceNote } from '@/app/_components/source-note';
import { DataTable, type Column } from '@/app/_components/table/data-table';
import type { ClusterLinks } from '@/app/_lib/links';
import type { Query } from '@/app/_lib/search-params';
import { tableParams } from '@/app/_lib/table-state';
import { formatCount } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import type { Cell, ReviewTable } from '@/lib/review/tables/table';
import { plainText } from '@/lib/text/plain-text';
import { SECTION_SOURCES } from './review-sources';

/** Paper cannot turn a table's pages, so only a list of incidents that is this long has several. */
const INCIDENTS_ON_A_PAGE = 500;

const ANSWERING_COLUMNS: Record<string, string> = {
  limits: 'Days left',
  quotas: 'Throttled for',
  clients: 'Change',
  topics: 'Change',
  incidents: 'Kind',
};

function contentOf({ text, value, subject, incidentId, tone }: Cell, links: ClusterLinks) {
  if (subject) return <SubjectLinks subject={subject} />;
  if (incidentId) {
    return (
      <Link href={links.incident(incidentId)} className="link whitespace-nowrap">
        {plainText(text)}
      </Link>
    );
  }
  if (tone) return <Badge tone={tone}>{plainText(text)}</Badge>;
  return value === undefined ? (
    <Prose>{text}</Prose>
  ) : (
    <Measured value={value} format={() => plainText(text)} />
  );
}

function columnsOf({ id, headers, rows }: ReviewTable, links: ClusterLinks): Column<Cell[]>[] {
  return headers.map((label, index) => {
    const isFigure = rows[0]?.[index]?.value !== undefined;
    return {
      key: label,
      label,
      answers: label === ANSWERING_COLUMNS[id],
      value: ({ [index]: cell }) => (cell?.value === null ? null : cell?.text),
      text: (row) => row[index]?.note ?? '',
      sortKey: (row) => (isFigure ? row[index]?.value : row[index]?.text),
      format: isFigure ? String : undefined,
      cell: ({ [index]: cell }) =>
        cell && (
          <>
            {contentOf(cell, links)}
            {cell.note && (
              <span className={`text-muted block text-xs ${isFigure ? 'whitespace-nowrap' : ''}`}>
                <Prose>{cell.note}</Prose>
              </span>
            )}
          </>
        ),
    };
  });
}

interface ReviewFoldProps {
  id: string;
  title: string;
  gist?: string;
  /** How to read what is inside. */
  lead: Words;
  open?: boolean;
  children: ReactNode;
}

export const ReviewFold = ({ lead, children, ...fold }: ReviewFoldProps) => (
  <Fold {...fold}>
    <section className="space-y-3">
      <div className="flex items-start justify-between gap-3">
        <p className="text-muted text-[13px]">
          <Prose>{lead}</Prose>
        </p>
        <SourceNote source={SECTION_SOURCES[fold.id] ?? ''} />
      </div>
      {children}
    </section>
  </Fold>
);

interface ReviewSectionProps {
  table: ReviewTable;
  view: { links: ClusterLinks; query: Query };
  open?: boolean;
  children?: ReactNode;
}

export function ReviewSection({ table, view, open, children }: ReviewSectionProps) {
  const { id, title, lead, noun, rows } = table;
  const isArranged = Object.values(tableParams(id)).some((name) => view.query[name]);
  return (
    <ReviewFold
      id={id}
      title={plainText(title)}
      gist={rows.length > 0 ? formatCount(rows.length, noun) : plainText(lead)}
      lead={lead}
      open={open || isArranged}
    >
      {rows.length > 0 && (
        <DataTable
          id={id}
          noun={noun}
          rows={rows}
          columns={columnsOf(table, view.links)}
          query={view.query}
          pageSize={id === 'incidents' ? INCIDENTS_ON_A_PAGE : rows.length}
        />
      )}
      {children}
    </ReviewFold>
  );
}
