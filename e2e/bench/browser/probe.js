// Runs in the page before its own scripts, and notes in `window.probe` when things can be seen.
/* global document, innerHeight, PerformanceObserver, requestAnimationFrame, window */
const SCREENS = 3;
const probe = (window.probe = { verdictMs: null, drawnMs: null, longestTaskMs: 0 });

new PerformanceObserver((list) => {
  for (const { duration } of list.getEntries()) {
    probe.longestTaskMs = Math.max(probe.longestTaskMs, duration);
  }
}).observe({ type: 'longtask', buffered: true });

const isWaitedFor = (figure) =>
  figure.checkVisibility() && figure.getBoundingClientRect().top < SCREENS * innerHeight;

const isDrawn = () =>
  document.readyState !== 'loading' &&
  // Next adds this once the page's scripts have taken over.
  document.querySelector('next-route-announcer') &&
  !document.querySelector('[data-charts-pending]') &&
  // A time chart is a plot with a legend. The ISR map has none, and is drawn by the server.
  [...document.querySelectorAll('figure:has([data-plot]):has([aria-pressed])')].every(
    (figure) => figure.querySelector('path.recharts-curve') || !isWaitedFor(figure),
  );

requestAnimationFrame(function look() {
  const [hasVerdict, hasCharts] = [document.querySelector('main h1'), isDrawn()];
  // A timer that is set here fires after this frame has been painted.
  setTimeout(() => {
    if (hasVerdict) probe.verdictMs ??= performance.now();
    if (hasCharts) probe.drawnMs ??= performance.now();
  });
  if (!hasCharts) requestAnimationFrame(look);
});
