const TABS = [
  { path: '/quotas', label: 'All quotas' },
  { path: '/quotas/resolve', label: 'Which applies?' },
  { path: '/quotas/what-if', label: 'What if' },
  { path: '/quotas/plan', label: 'Plan', ofAllTeams: true },
  { path: '/quotas/fit', label: 'Does it fit?', ofAllTeams: true },
] as const;

export type QuotaPath = (typeof TABS)[number]['path'];

/** Those that the role can open. */
export const quotaTabs = (role: string | null | undefined) =>
  TABS.filter((tab) => role !== 'member' || !('ofAllTeams' in tab));
