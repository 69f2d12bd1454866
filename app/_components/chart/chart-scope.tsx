'use client';

import { createContext, use, type ReactNode } from 'react';
import type { Mark } from '@/lib/model/samples';
import type { TimeRange } from '@/lib/model/time-range';

export interface ChartScopeValue {
  range: TimeRange;
  marks: Mark[];
  /** A stretch to stand out, such as an incident. */
  shaded?: TimeRange;
  /** The range is not the page's to choose, as with a forecast, so nothing zooms. */
  fixed?: boolean;
}

const ScopeContext = createContext<ChartScopeValue>({ range: { from: 0, to: 0 }, marks: [] });

/** The time axis and the marks of every chart inside it. */
export function ChartScope({ children, ...scope }: ChartScopeValue & { children: ReactNode }) {
  return <ScopeContext value={scope}>{children}</ScopeContext>;
}

export const useChartScope = () => use(ScopeContext);
