import { expect, it, onTestFinished } from 'vitest';
import { Prisma, PrismaClient } from './generated/client';
import { CLUSTER_TABLES, PROCESS_TABLES } from './tables';
import { emptyPlace, openAt } from './testing/places';

const snakeCase = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

it('has in its migrations exactly the tables and columns of schema.prisma', async () => {
  const place = await emptyPlace('embedded');
  const { connection, close } = await openAt(place.location);
  onTestFinished(() => close().then(place.remove));
  const tables = await connection.writes.rows(
    `SELECT table_name AS name, json_agg(column_name ORDER BY ordinal_position) AS columns
     FROM information_schema.columns
     WHERE table_schema = 'public' AND table_name <> '_prisma_migrations' GROUP BY 1`,
  );
  expect(tables.map(({ name }) => name).sort()).toEqual(
    ['clusters', ...CLUSTER_TABLES, ...PROCESS_TABLES].sort(),
  );

  const prisma = new PrismaClient({ adapter: connection.reads.adapter });
  const modelColumns = [];
  for (const model of Object.values(Prisma.ModelName)) {
    expect(await prisma[model[0].toLowerCase() + model.slice(1)].findMany()).toEqual([]);
    modelColumns.push(Object.keys(Prisma[`${model}ScalarFieldEnum`]).map(snakeCase));
  }
  expect(modelColumns.sort()).toEqual(tables.map(({ columns }) => columns).sort());
});
