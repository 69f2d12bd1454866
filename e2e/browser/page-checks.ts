import type { APIRequestContext, Page } from '@playwright/test';

/** The cluster's client ids, users, topics and groups. */
export async function knownNames(request: APIRequestContext, cluster: string): Promise<string[]> {
  const lists = { clients: ['clientId', 'user'], topics: ['name'], groups: ['groupId'] };
  const names = Object.entries(lists).map(async ([list, fields]) => {
    const reply = await request.get(`/api/v1${cluster}/${list}?from=now-1h`);
    const rows = ((await reply.json()) as Record<string, Record<string, string | null>[]>)[list];
    return (rows ?? []).flatMap((row) => fields.flatMap((field) => row[field] || []));
  });
  return (await Promise.all(names)).flat();
}

/** A page's own title, text to copy, a legend's buttons, a fold's line and a lane's label are not meant as links. */
const NO_PLACE_FOR_A_LINK =
  'a, h1, pre, code, button, summary, .sr-only, [role=status][class*=absolute]';

/** Each piece of text, folded or not, in which one of the names or a broker stands without a link. */
export const unlinkedNames = (page: Page, names: string[]) =>
  page.getByRole('main').evaluate(
    (main, [names, exempt]) => {
      const found: string[] = [];
      const texts = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
      while (texts.nextNode()) {
        const { parentElement, textContent } = texts.currentNode;
        if (!textContent || parentElement?.closest(exempt)) continue;
        const words = textContent.split(/[^\w-]+/).map((word) => word.replace(/-\d+$/, ''));
        const isNamed = words.some((word) => names.includes(word));
        if (isNamed || /\bbrokers? \d+\b/i.test(textContent)) found.push(textContent);
      }
      return found;
    },
    [names, NO_PLACE_FOR_A_LINK] as const,
  );

/** Each chart, and each table of figures, for which neither it nor its section names a source. */
export const figuresWithoutSource = (page: Page) =>
  page.locator('figure[aria-label], table:has(td.text-right)').evaluateAll((figures) =>
    figures
      .filter((figure) => {
        const own = figure.closest('.card')?.querySelector('[title=Source]');
        return (
          !own && !figure.closest('section')?.firstElementChild?.querySelector('[title=Source]')
        );
      })
      .map((figure) => figure.ariaLabel ?? figure.querySelector('thead')?.textContent),
  );
