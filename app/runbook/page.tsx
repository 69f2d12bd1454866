import { posix } from 'node:path';
import type { ReactNode } from 'react';
import Markdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { ClusterList } from '@/app/_components/shell/cluster-list';
import { QuickFind } from '@/app/_components/shell/quick-find';
import { Shell } from '@/app/_components/shell/shell';
import { loadFrame } from '@/app/_data/frame';
// Bundled, so that a finding's link works wherever Brakelight is installed, and offline.
import runbook from '@/docs/reference/findings.md' with { type: 'text' };
import { CAUSES, FINDING_KINDS } from '@/lib/causes/causes';
import type { RunbookEntry } from './entries';

export const metadata = { title: 'Runbook' };

const INDEX = (FINDING_KINDS satisfies RunbookEntry[])
  .map((kind) => `[${CAUSES[kind].title}](#${kind})`)
  .join(' · ');

/** As GitHub makes it, for a heading of plain words. */
const anchorOf = (heading: ReactNode) =>
  typeof heading === 'string' ? heading.toLowerCase().replaceAll(' ', '-') : undefined;

const COMPONENTS: Components = {
  h2: ({ children }) => <h2 id={anchorOf(children)}>{children}</h2>,
  h3: ({ children }) => <h3 id={anchorOf(children)}>{children}</h3>,
  // The manual's other pages are not served, so a link to one names its file.
  a: ({ href = '', children }) =>
    /^(#|https?:)/.test(href) ? (
      <a href={href} className="link">
        {children}
      </a>
    ) : (
      <>
        {children} (<code>{posix.join('docs/reference', href.replace(/#.*/, ''))}</code>)
      </>
    ),
};

export default async function RunbookPage() {
  const { clusters } = await loadFrame();
  return (
    <Shell
      sidebar={<ClusterList clusters={clusters} />}
      toolbar={clusters.length > 0 && <QuickFind clusters={clusters.map(({ name }) => name)} />}
    >
      <article className="manual card mx-auto p-4 sm:p-8">
        <Markdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
          {runbook.replace('\n## ', `\n${INDEX}\n\n## `)}
        </Markdown>
      </article>
    </Shell>
  );
}
