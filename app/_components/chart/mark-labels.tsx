import type { Mark } from '@/lib/model/samples';
import type { TimeRange } from '@/lib/model/time-range';
import { MARK_LABELS } from '@/lib/text/mark-labels';

/** The share of a plot that a label takes, and the plots for which that holds. */
const FITS = [
  { room: 0.42, className: '@md:hidden' },
  { room: 0.22, className: 'hidden @md:block @3xl:hidden' },
  { room: 0.13, className: 'hidden @3xl:block' },
];

/** Marks too close for a label each share one, which begins at the first of them where there is room. */
export function labelMarks(marks: Mark[], { from, to }: TimeRange, room: number) {
  const groups: { left: number; at: number; marks: Mark[] }[] = [];
  for (const mark of marks.toSorted((a, b) => a.at - b.at)) {
    const at = (mark.at - from) / (to - from || 1);
    const left = Math.min(at, 1 - room);
    const last = groups.at(-1);
    if (last && left < last.left + room) last.marks.push(mark);
    else groups.push({ left, at, marks: [mark] });
  }
  return groups.map(({ at, marks: own }) => {
    const [kind = 'note', ...otherKinds] = new Set(own.map((mark) => mark.kind));
    const more = otherKinds.length > 0 ? ` +${own.length - 1}` : ` ×${own.length}`;
    return { at, text: MARK_LABELS[kind] + (own.length > 1 ? more : '') };
  });
}

/** Says above a plot what its marks are. */
export function MarkLabels({ marks, range }: { marks: Mark[]; range: TimeRange }) {
  if (marks.length === 0) return null;
  return (
    <div className="text-muted @container pointer-events-none absolute inset-x-0 -top-5 text-[11px] leading-3.5 whitespace-nowrap">
      {FITS.map(({ room, className }) => (
        <div key={room} className={className}>
          {labelMarks(marks, range, room).map(({ at, text }) => (
            <span
              key={at}
              className="absolute"
              // Near the end it slides back, by as much of its own width as would not fit.
              style={{
                left: `${(at * 100).toFixed(2)}%`,
                translate: `min(-3px, ${((1 - at) * 100).toFixed(2)}cqw - 100%)`,
              }}
            >
              {text}
            </span>
          ))}
        </div>
      ))}
    </div>
  );
}
