/** Keeps in the page the time that it took for "now", which the toolbar outlives. */
export const ShownAt = ({ now }: { now: number }) => <span hidden data-shown-at={now} />;

export const readShownAt = (): number =>
  Number(document.querySelector<HTMLElement>('[data-shown-at]')?.dataset.shownAt ?? Date.now());
