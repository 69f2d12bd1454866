export interface Stoppable {
  stop(): Promise<void>;
}

interface Shift {
  epoch: number;
  running: Promise<Stoppable>;
  stopped?: Promise<void>;
}

/** At most one collector a cluster. Each starts once the one before it has stopped. */
export function createShifts() {
  const shifts = new Map<string, Shift>();

  function end(cluster: string): Promise<void> {
    const shift = shifts.get(cluster);
    if (!shift) return Promise.resolve();
    return (shift.stopped ??= shift.running.then((collector) => collector.stop()));
  }

  return {
    /** Writes what is buffered first. */
    end,
    endAll: async () => void (await Promise.all([...shifts.keys()].map(end))),
    keep(cluster: string, epoch: number, start: () => Stoppable): void {
      const shift = shifts.get(cluster);
      if (shift?.epoch === epoch && !shift.stopped) return;
      shifts.set(cluster, { epoch, running: end(cluster).then(start) });
    },
  };
}
