import { existsSync } from 'node:fs';
import { join } from 'node:path';
import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

const TESTS = ['**/*.test.{ts,tsx}', '**/*.spec.ts', '**/testing/**'];

/**
 * The other folders of lib/ that each part may import, besides those in `SHARED`. A part may name
 * only parts above it, so the table cannot hold a cycle.
 */
const MAY_IMPORT = {
  'lib/model': [],
  'lib/text': [],
  'lib/analysis': [],
  'lib/causes': ['analysis'],
  'lib/diagnosis': ['analysis', 'causes'],
  'lib/answer': ['analysis', 'causes', 'diagnosis'],
  'lib/config': ['causes'],
  'lib/io': [],
  'lib/jmx-exporter-client': ['io'],
  'lib/kafka': ['analysis', 'io'],
  'lib/store': ['analysis', 'answer', 'causes', 'diagnosis', 'io'],
  'lib/scraping': ['io', 'jmx-exporter-client'],
  'lib/prometheus': ['analysis', 'io', 'jmx-exporter-client', 'scraping'],
  'lib/doctor': ['analysis', 'jmx-exporter-client', 'kafka', 'prometheus', 'scraping'],
  'lib/collector': [
    'analysis',
    'answer',
    'causes',
    'diagnosis',
    'doctor',
    'io',
    'jmx-exporter-client',
    'kafka',
    'prometheus',
    'scraping',
    'store',
  ],
  'lib/demo': ['analysis', 'causes', 'collector', 'io', 'store'],
  'lib/review': ['analysis'],
  'lib/queries': ['analysis', 'answer', 'causes', 'diagnosis', 'io', 'store'],
  'lib/auth': ['io', 'store'],
  'lib/alerts': ['analysis', 'answer', 'causes', 'io', 'queries', 'review', 'store'],
  'lib/cli': [
    'alerts',
    'analysis',
    'answer',
    'auth',
    'collector',
    'config',
    'demo',
    'doctor',
    'io',
    'store',
  ],
  app: ['analysis', 'answer', 'causes', 'diagnosis', 'io', 'queries', 'review'],
};
const SHARED = ['model', 'text'];
/** The shared folders of app/. Each may import those before it, and no page or route. */
const APP_LAYERS = ['_lib', '_data', '_components'];
const PURE = ['lib/model', 'lib/text', 'lib/analysis', 'lib/causes', 'lib/diagnosis', 'lib/answer'];

function allowedImports(part) {
  const names = Object.keys(MAY_IMPORT).map((each) => each.replace('lib/', ''));
  const own = part.replace('lib/', '');
  const above = names.slice(0, names.indexOf(own));
  const misplaced = MAY_IMPORT[part].find((name) => !above.includes(name));
  if (misplaced) {
    throw new Error(`${part} may import lib/${misplaced} only if MAY_IMPORT lists that above it.`);
  }
  return [...SHARED.filter((name) => above.includes(name)), own, ...MAY_IMPORT[part]];
}

function forbiddenImports(part) {
  const allowed = allowedImports(part);
  // lib/store has folders of its own that are named `queries` and `alerts`.
  const others = Object.keys(MAY_IMPORT)
    .map((each) => each.replace('lib/', ''))
    .filter((name) => !existsSync(join(import.meta.dirname, part, name)));
  const patterns = [
    {
      regex: `^@/(?!lib/(${allowed.join('|')})/|package\\.json$${part === 'app' ? '|app/|docs/' : ''})`,
      message: `${part} may import only from: ${allowed.join(', ')}.`,
    },
    {
      regex: `^(\\.\\./)+(lib|${others.join('|')})/`,
      message: 'Import across folders with @/.',
    },
    { regex: '/testing/', message: 'Only tests import from testing/.' },
  ];
  if (part !== 'lib/store') {
    patterns.push({
      regex: '^(pg$|@prisma/|@electric-sql/|@/lib/store/generated)',
      message: 'Only lib/store speaks Prisma or SQL.',
    });
  }
  if (part !== 'lib/config') {
    patterns.push({ regex: '^commander$', message: 'Only lib/config reads flags.' });
  }
  if (PURE.includes(part)) {
    patterns.push({
      regex: '^(node:|undici$|kafkajs|next|react)|/logger$',
      message: `${part} is pure: no I/O and no logger.`,
    });
  }
  return patterns;
}

const NO_ENVIRONMENT = {
  selector: 'MemberExpression[object.name="process"][property.name=/^(env|argv)$/]',
  message: 'Only lib/config reads flags and the environment.',
};
const NO_SQL = {
  selector: 'MemberExpression[property.name=/^\\$(queryRaw|executeRaw|transaction)/]',
  message: 'Only lib/store speaks Prisma or SQL.',
};
const NO_STORE = {
  selector: [
    'MemberExpression[property.name="store"]',
    'MemberExpression[property.value="store"]',
    'ObjectPattern > Property[key.name="store"]',
    'ObjectPattern > Property[key.value="store"]',
  ].join(),
  message: 'Pages and routes ask lib/queries, which alone uses a viewer’s store.',
};
const NO_CLOCK = {
  selector: [
    'NewExpression[callee.name="Date"][arguments.length=0]',
    'MemberExpression[object.name="Date"][property.name="now"]',
    'MemberExpression[object.name="Math"][property.name="random"]',
  ].join(),
  message: 'Pure code is given the time, and uses no chance.',
};
const IMPURE_GLOBALS = ['process', 'fetch', 'console', 'performance', 'setTimeout', 'setInterval'];

function upwardImports(layer) {
  const allowed = APP_LAYERS.slice(0, APP_LAYERS.indexOf(layer) + 1);
  return {
    regex: `^(@/app/(?!(${allowed.join('|')})/)|(\\.\\./)+(${APP_LAYERS.join('|')}|api|clusters)/)`,
    message: `Of app/, ${layer} may import only @/app/${allowed.join(', @/app/')}.`,
  };
}

function rulesOf(part, ...morePatterns) {
  const patterns = [...forbiddenImports(part), ...morePatterns];
  const selectors = [
    // no-restricted-imports does not see import(). A selector's pattern cannot hold a plain slash.
    ...patterns.map(({ regex, message }) => ({
      selector: `ImportExpression[source.value=/${regex.replaceAll('/', '\\x2f')}/]`,
      message,
    })),
    ...(part === 'lib/config' ? [] : [NO_ENVIRONMENT]),
    ...(part === 'lib/store' ? [] : [NO_SQL]),
    ...(part === 'app' ? [NO_STORE] : []),
    ...(PURE.includes(part) ? [NO_CLOCK] : []),
  ];
  return {
    'no-restricted-imports': ['error', { patterns }],
    'no-restricted-syntax': ['error', ...selectors],
    'no-restricted-globals': ['error', ...(PURE.includes(part) ? IMPURE_GLOBALS : [])],
  };
}

const sourceOf = (...parts) => ({
  files: parts.map((part) => `${part}/**/*.{ts,tsx}`),
  ignores: TESTS,
});

export default defineConfig(
  {
    ignores: [
      '.next',
      'dist',
      'lib/store/generated',
      'next-env.d.ts',
      'playwright-report',
      'test-results',
    ],
  },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    rules: {
      eqeqeq: ['error', 'smart'],
      '@typescript-eslint/no-unused-vars': [
        'error',
        { ignoreRestSiblings: true, argsIgnorePattern: '^_' },
      ],
    },
  },
  {
    files: ['**/*.{js,mjs}'],
    languageOptions: {
      globals: Object.fromEntries(
        [...IMPURE_GLOBALS, 'clearInterval', 'clearTimeout', 'URL', 'Buffer'].map((name) => [
          name,
          'readonly',
        ]),
      ),
    },
  },
  { files: TESTS, rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  {
    ...sourceOf('app', 'lib'),
    extends: [tseslint.configs.recommendedTypeCheckedOnly],
    languageOptions: {
      parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname },
    },
    rules: { 'no-console': 'error' },
  },
  { ...sourceOf('app'), extends: [reactHooks.configs.flat.recommended] },
  Object.keys(MAY_IMPORT).map((part) => ({ ...sourceOf(part), rules: rulesOf(part) })),
  APP_LAYERS.map((layer) => ({
    ...sourceOf(`app/${layer}`),
    rules: rulesOf('app', upwardImports(layer)),
  })),
);
