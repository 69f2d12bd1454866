import { defineConfig } from 'prisma/config';

// Brakelight applies its migrations itself; the URL is only for Prisma's own commands.
export default defineConfig({
  schema: 'prisma',
  migrations: { path: 'prisma/migrations' },
  datasource: { url: process.env.DATABASE_URL ?? 'postgres://127.0.0.1/brakelight' },
});
