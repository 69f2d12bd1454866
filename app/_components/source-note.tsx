import { Info } from 'lucide-react';
import { Menu } from './menu';

/** Says on request which MBeans or requests a figure came from, one to a line. */
export function SourceNote({ source }: { source: string }) {
  return (
    <Menu
      name="Source"
      label={<Info aria-hidden className="size-3.5" />}
      buttonClassName="text-muted hover:text-ink flex size-6 items-center justify-center rounded print:hidden"
      panelClassName="px-3 py-2 text-left max-sm:fixed max-sm:inset-x-2 max-sm:bottom-2 sm:right-0 sm:w-max sm:max-w-[min(30rem,40vw)]"
    >
      <p className="eyebrow">Read from</p>
      <code className="text-ink text-xs font-normal wrap-anywhere whitespace-pre-line">
        {source}
      </code>
    </Menu>
  );
}
