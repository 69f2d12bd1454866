import type { Sql } from '../sql';
import { documentsOf, type DocumentRow } from '../stored-forms';

export const OUTGROWN = 'outgrown';

/** Null unless the embedded database is being given more than it is meant for. */
export async function outgrownWarning(sql: Sql, clusterId: number): Promise<string | null> {
  const rows = await sql.rows<DocumentRow>(
    'SELECT document FROM cluster_documents WHERE cluster_id = $1 AND name = $2',
    [clusterId, OUTGROWN],
  );
  return documentsOf<string>(rows)[0] ?? null;
}
