import type { Failure } from './outcome';
import type { SetupFix } from './setup-report';

/** What is scraped from a broker and not stored. */
export interface Relabelling {
  /** How many series of a scrape. Null where the server does not say. */
  droppedSeries: number | null;
  /** Those of them that Brakelight reads, by name. Null where the server does not say. */
  droppedNames: string[] | null;
  /** Labels that Brakelight reads, and that the scrape job removes. */
  droppedLabels: string[];
  /** Labels by whose values the scrape job drops series. */
  siftedLabels: string[];
  /** The names that Brakelight reads and that are stored. */
  storedNames: string[];
}

/** How the latest read from Prometheus went. */
export type PrometheusHealth =
  | { problem: Failure & { fixes: SetupFix[] } }
  | {
      problem: null;
      /** Null until a broker has been scraped twice. */
      intervalMs: number | null;
      /** Where the brokers' ids came from, in words that follow "from". */
      idsFrom: string[];
      /** Brokers' targets that are not read, since nothing says which broker each is. */
      unnamed: string[];
      /** Some broker is scraped twice, and read once. */
      hasDuplicates: boolean;
      series: number;
      queries: number;
      durationMs: number;
      relabelling?: Relabelling;
    };
