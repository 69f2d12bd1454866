import type { ReactNode } from 'react';
import { loadOwners } from '@/app/_data/viewer';
import { OPENAPI_PATH, RUNBOOK_PATH } from '@/app/_lib/links';
import { Link } from '../link';
import { OwnerScope } from '../owner';
import { SignOut } from './sign-out';
import { ThemeSwitch } from './theme-switch';

interface ShellProps {
  sidebar?: ReactNode;
  toolbar?: ReactNode;
  status?: ReactNode;
  children: ReactNode;
}

/** A sidebar beside the page on a wide screen, and above it on a narrow one. */
export async function Shell({ sidebar, toolbar, status, children }: ShellProps) {
  return (
    <div className="flex min-h-dvh flex-col lg:pl-48 print:pl-0">
      <a href="#content" className="button fixed top-2 left-2 z-50 not-focus:sr-only">
        Skip to the content
      </a>
      <header className="bg-surface z-35 flex items-center sm:flex-wrap justify-between gap-2 border-b px-3 py-2 lg:fixed lg:inset-y-0 lg:left-0 lg:w-48 lg:flex-col lg:flex-nowrap lg:items-stretch lg:justify-start lg:gap-3 lg:border-r lg:border-b-0 roomy:pb-44 print:hidden">
        <Link
          href="/"
          className="flex h-8 shrink-0 items-center gap-2 px-1 max-sm:mr-auto text-[15px] font-semibold tracking-tight"
        >
          <img src="/icon.svg" alt="" width={24} height={24} />
          Brakelight
        </Link>
        {sidebar}
      </header>
      {toolbar && (
        <div
          role="region"
          aria-label="Search and time range"
          className="bg-page sticky top-0 z-30 flex h-12 items-center gap-1.5 border-b px-3 lg:px-6 print:hidden"
        >
          {toolbar}
        </div>
      )}
      <main
        id="content"
        className="mx-auto w-full max-w-[110rem] flex-1 space-y-3 px-3 py-2 sm:space-y-5 sm:py-4 lg:px-6 lg:pb-10"
      >
        <OwnerScope teams={await loadOwners()}>{children}</OwnerScope>
      </main>
      <footer className="text-muted roomy:z-35 max-w-48 space-y-2 p-3 text-xs roomy:fixed roomy:bottom-0 roomy:left-0 roomy:w-48 print:hidden">
        {status && <p className="px-1">{status}</p>}
        <p className="flex gap-3 px-1">
          <Link href={RUNBOOK_PATH}>Runbook</Link>
          <a href={OPENAPI_PATH} className="link">
            API
          </a>
        </p>
        <SignOut />
        <ThemeSwitch />
      </footer>
    </div>
  );
}
