import { configKeyOf, type FlagKey, FLAGS } from '@/lib/config/flags';
import { configJsonSchema, type JsonSchema } from '@/lib/config/schema';
import { code, table } from './markdown';

const keysOf = (schema: JsonSchema) => Object.entries((schema.items ?? schema).properties ?? {});
const anchor = (path: string) => path.toLowerCase().replace(/\W/g, '');

function sectionTables(schema: JsonSchema, path: string, seen: Map<string, string>): string[] {
  const pathOf = (key: string, child: JsonSchema) =>
    `${path && `${path}.`}${key}${child.items ? '[]' : ''}`;
  const below: string[] = [];
  const rows = keysOf(schema).map(([key, child]) => {
    if (!child.description) throw new Error(`The schema does not describe ${path}.${key}.`);
    const fallback = schema.required?.includes(key) ? 'required' : code(child.default);
    if (keysOf(child).length === 0) return [code(key), fallback, child.description];
    // Two sections with the same keys share one table.
    const shape = JSON.stringify(keysOf(child));
    const home = seen.get(shape) ?? pathOf(key, child);
    if (!seen.has(shape)) below.push(...sectionTables(child, home, seen.set(shape, home)));
    return [`[${code(key)}](#${anchor(home)})`, fallback, child.description];
  });
  return [
    `### ${path ? code(path) : 'Top level'}`,
    table(['Key', 'Default', 'Meaning'], rows),
    ...below,
  ];
}

export const keyTables = (): string =>
  sectionTables(configJsonSchema(), '', new Map()).join('\n\n');

function keyPathOf(flag: string): string | undefined {
  const { properties: top = {} } = configJsonSchema();
  if (flag in top) return flag;
  const [name, section] =
    Object.entries(top).find(([, child]) => keysOf(child).some(([key]) => key === flag)) ?? [];
  return section && `${name}${section.items ? '[]' : ''}.${flag}`;
}

export const flagTable = (): string =>
  table(
    ['Flag', 'Environment', 'Key', 'Meaning'],
    (Object.keys(FLAGS) as FlagKey[]).map((key) => {
      const { flag, env, help } = FLAGS[key];
      return [code(flag), code(env), code(keyPathOf(configKeyOf(key))), help];
    }),
  );
