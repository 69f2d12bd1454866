import type { APIRequestContext, Page } from '@playwright/test';
import { expect } from './fixtures';

export const DEMO = '/clusters/demo';

export const verdictOf = (page: Page) => page.getByRole('region', { name: 'Verdict' });
export const nameBox = (page: Page) =>
  page.getByRole('textbox', { name: 'Client, user, topic or group' });
export const answerTo = (page: Page, question: string) =>
  page.locator('[data-answer]').filter({ hasText: question });
export const sectionLink = (page: Page, name: string) =>
  page.getByRole('navigation', { name: 'Pages', exact: true }).getByRole('link', { name });

/** Charts are streamed, so React takes them over later than the rest. It marks each element that it has. */
const chartsAreLive = () =>
  !document.querySelector('[data-charts-pending]') &&
  [...document.querySelectorAll('[data-plot]')].every((plot) =>
    Object.keys(plot).some((key) => key.startsWith('__react')),
  );

/** Resolves once the page's scripts have taken over, which is when Next adds its announcer. */
export async function open(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await expect(page.locator('next-route-announcer')).toBeAttached();
  await expect.poll(() => page.evaluate(chartsAreLive)).toBe(true);
}

/** The latest of the demo's incidents of that kind. */
export async function demoIncident(request: APIRequestContext, kind: string) {
  const reply = await request.get(`/api/v1${DEMO}/incidents?from=now-1d`);
  const { incidents } = (await reply.json()) as {
    incidents: { id: string; kind: string; summary: string; openedAt: string }[];
  };
  const incident = incidents.find((each) => each.kind === kind);
  if (!incident) throw new Error(`The demo has no ${kind} incident.`);
  return incident;
}
