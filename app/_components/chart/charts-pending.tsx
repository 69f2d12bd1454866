/** Holds the place of a row of charts that is still being read. */
export const ChartsPending = () => (
  <p data-charts-pending className="card text-muted grid h-56 place-items-center text-[13px]">
    Reading the charts…
  </p>
);
