import type { BackfillState } from '@/lib/model/backfill';
import type { PollBatch, VolumeContents } from '@/lib/model/poll-batch';
import type { Sql } from '../sql';
import { documentsOf, type DocumentRow } from '../stored-forms';

interface Documents extends Pick<PollBatch, 'setup' | 'restartInputs'> {
  /** The warning, while the embedded database is given more than it is meant for. */
  outgrown: string;
  backfill: BackfillState;
  volumeContents: VolumeContents;
}

/** As it was last written. */
export async function clusterDocument<Name extends keyof Documents>(
  sql: Sql,
  clusterId: number,
  name: Name,
): Promise<Documents[Name] | null> {
  const rows = await sql.rows<DocumentRow>(
    'SELECT document FROM cluster_documents WHERE cluster_id = $1 AND name = $2',
    [clusterId, name],
  );
  return documentsOf<Documents[Name]>(rows)[0] ?? null;
}
