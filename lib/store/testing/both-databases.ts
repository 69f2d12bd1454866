import { afterAll, beforeAll, describe } from 'vitest';
import { DEFAULT_THRESHOLDS } from '@/lib/causes/causes';
import type { DiagnosisSettings } from '@/lib/model/cluster-settings';
import type { Database } from '../database';
import { emptyPlace, openAt } from './places';
import { findPostgresBin } from './postgres-server';

export const DIAGNOSIS = {
  expected: { clients: [], topics: [] },
  linkBytesPerSec: null,
  thresholds: DEFAULT_THRESHOLDS,
};

let clustersMade = 0;

export const newCluster = (
  { writer }: Database,
  diagnosis: DiagnosisSettings = DIAGNOSIS,
): Promise<number> =>
  writer.registerCluster({
    name: `test-${++clustersMade}`,
    demo: false,
    bootstrap: null,
    diagnosis,
  });

export function describeEachKind(name: string, body: (kind: Database['kind']) => void): void {
  for (const kind of ['postgres', 'embedded'] as const) {
    const isMissing = kind === 'postgres' && !findPostgresBin();
    describe.skipIf(isMissing)(`${name} (${kind})`, () => body(kind));
  }
}

/** The tests of one file share a database; each keeps apart by taking a `newCluster`. */
export function describeOnBothDatabases(
  name: string,
  body: (database: () => Database) => void,
): void {
  describeEachKind(name, (kind) => {
    let place: Awaited<ReturnType<typeof emptyPlace>> | undefined;
    let database: Database | undefined;
    beforeAll(async () => {
      place = await emptyPlace(kind);
      database = await openAt(place.location);
    });
    afterAll(async () => {
      await database?.close();
      await place?.remove();
    });
    body(() => database!);
  });
}
