import type { Route } from '@/app/api/_lib/define-route';
import { GET as capacityOfAll } from '@/app/api/v1/capacity/route';
import { GET as capacity } from '@/app/api/v1/clusters/[name]/capacity/route';
import { GET as clients } from '@/app/api/v1/clusters/[name]/clients/route';
import { GET as groups } from '@/app/api/v1/clusters/[name]/groups/route';
import { GET as incident } from '@/app/api/v1/clusters/[name]/incidents/[id]/route';
import { GET as incidents } from '@/app/api/v1/clusters/[name]/incidents/route';
import { GET as series } from '@/app/api/v1/clusters/[name]/series/route';
import { GET as triage } from '@/app/api/v1/clusters/[name]/triage/route';
import { GET as clusters } from '@/app/api/v1/clusters/route';
import { GET as incidentsOfAll } from '@/app/api/v1/incidents/route';
import { GET as signals } from '@/app/api/v1/signals/route';
import { GET as triageOfAll } from '@/app/api/v1/triage/route';

/** A tool is a route of the API, so the two cannot differ in what they answer or whom they tell. */
export interface RouteTool {
  route: Route;
  /** The arguments that stand in the route's path, with their descriptions. */
  path?: Partial<Record<'cluster' | 'id', string>>;
  /** Answers where no cluster is named. */
  acrossClusters?: Route;
  /** What a model should know besides the route's summary. */
  hint?: string;
}

const cluster = 'The name of a cluster, as the tool `clusters` lists it.';

export const TOOLS = new Map<string, RouteTool>(
  Object.entries({
    clusters: { route: clusters },
    triage: {
      route: triage,
      acrossClusters: triageOfAll,
      path: { cluster },
      hint: 'Start here: it says whether Kafka is slow or throttling, with evidence and advice.',
    },
    incidents: { route: incidents, acrossClusters: incidentsOfAll, path: { cluster } },
    incident: { route: incident, path: { cluster, id: 'An id that `incidents` lists.' } },
    clients: { route: clients, path: { cluster } },
    groups: { route: groups, path: { cluster } },
    signals: { route: signals },
    series: { route: series, path: { cluster }, hint: 'The tool `signals` lists the signals.' },
    capacity: { route: capacity, acrossClusters: capacityOfAll, path: { cluster } },
  }),
);
