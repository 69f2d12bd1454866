import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { CLUSTER_TABLES, PROCESS_TABLES } from './tables';
import { emptyPlace, MIGRATIONS_DIR, openAt } from './testing/places';

// `prisma migrate diff` would do this, but it downloads an engine.
const SQL_TYPES = {
  Int: 'int4',
  SmallInt: 'int2',
  BigInt: 'int8',
  Real: 'float4',
  String: 'text',
  Boolean: 'bool',
  Bytes: 'bytea',
  Timestamptz: 'timestamptz',
};

/** Each model's columns and indexes, as the queries below word them. */
function declared() {
  const dir = join(MIGRATIONS_DIR, '..');
  const files = readdirSync(dir).filter((name) => name.endsWith('.prisma'));
  const schema = files.map((name) => readFileSync(join(dir, name), 'utf8')).join('\n');
  const [columns, indexes] = [[], []];
  for (const [, body] of schema.matchAll(/^model \w+ \{(.*?)^\}/gms)) {
    const [, table] = /@@map\("(\w+)"\)/.exec(body);
    const columnOf = {};
    for (const [line, field, type, modifier] of body.matchAll(/^ +(\w+) +(\w+)(\?|\[\])?.*/gm)) {
      const column = (columnOf[field] = /@map\("(\w+)"\)/.exec(line)?.[1] ?? field);
      const sqlType = SQL_TYPES[/@db\.(\w+)/.exec(line)?.[1] ?? type];
      const array = modifier === '[]' ? '_' : '';
      columns.push(`${table}.${column} ${array}${sqlType}${modifier ? '?' : ''}`);
      if (/@(id|unique)\b/.test(line)) indexes.push(`unique ${table} (${column})`);
    }
    for (const [, kind, fields] of body.matchAll(/@@(id|unique|index)\(\[(.*?)\]/g)) {
      const names = fields.split(', ').map((field) => columnOf[field]);
      indexes.push(`${kind === 'index' ? '' : 'unique '}${table} (${names.join(', ')})`);
    }
  }
  return { columns: columns.sort(), indexes: indexes.sort() };
}

let place, database;
beforeAll(async () => {
  place = await emptyPlace('embedded');
  database = await openAt(place.location);
});
afterAll(() => database.close().then(place.remove));

async function listed(query) {
  const rows = await database.connection.writes.rows(query);
  return rows
    .map(({ line }) => line)
    .filter((line) => !line.includes('_prisma_migrations'))
    .sort();
}

it('has in its migrations exactly the columns of the Prisma schema', async () => {
  const columns = await listed(
    `SELECT format('%s.%s %s%s', table_name, column_name, udt_name,
                   CASE is_nullable WHEN 'YES' THEN '?' END) AS line
     FROM information_schema.columns WHERE table_schema = 'public'`,
  );
  expect(columns).toEqual(declared().columns);
});

it('has its keys and indexes too', async () => {
  const indexes = await listed(
    `SELECT CASE WHEN indexdef LIKE '%UNIQUE%' THEN 'unique ' ELSE '' END || tablename || ' ' ||
            replace(substring(indexdef FROM '\\(.*'), '"', '') AS line
     FROM pg_indexes WHERE schemaname = 'public'`,
  );
  expect(indexes).toEqual(declared().indexes);
});

it('lists each table as a cluster’s or a process’s', async () => {
  const tables = await listed(
    "SELECT tablename AS line FROM pg_tables WHERE schemaname = 'public'",
  );
  expect(tables).toEqual(['clusters', ...CLUSTER_TABLES, ...PROCESS_TABLES].sort());
});
