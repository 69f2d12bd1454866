/** How often a collector reports to the database. */
export const HEARTBEAT_MS = 1_000;
/** A collector that has been silent for this long loses its leases. */
export const LEASE_MS = 6_000;

export interface RunningCollector {
  id: string;
  name: string;
  /** Those that it is configured for. */
  clusters: string[];
  /** It has reached the database without a break for some seconds, and does now. */
  steady: boolean;
  silent: boolean;
}

export interface Lease {
  cluster: string;
  holder: string;
  epoch: number;
}

export interface Roster {
  /** Longest-serving first. */
  collectors: RunningCollector[];
  /** A lease whose holder is not among the collectors is free. */
  leases: Lease[];
}

export class LeaseLostError extends Error {
  constructor() {
    super('Another collector has taken over this cluster.');
  }
}
