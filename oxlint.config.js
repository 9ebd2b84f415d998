/** Which libraries each folder may import, besides `contracts`. Imports go one way, down this table. */
const IMPORTS = {
  'apps/cli': ['client'],
  'apps/dashboard': ['client'],
  'apps/control-plane': ['coordinator', 'database', 'chunks', 'bundler'],
  'apps/agent': [],
  'apps/daemon': ['runtime', 'sdk', 'transport', 'chunks', 'bundler', 'codec'],
  'libs/testing': ['simulator', 'runtime', 'sdk', 'codec'],
  'libs/simulator': ['runtime', 'coordinator', 'sdk', 'codec'],
  'libs/runtime': ['sdk', 'comm', 'protocol', 'codec'],
  'libs/coordinator': [],
  'libs/protocol': [],
  'libs/sdk': ['comm'],
  'libs/comm': ['codec'],
  'libs/transport': ['codec'],
  'libs/bundler': ['codec'],
  'libs/codec': [],
  'libs/chunks': [],
  'libs/database': [],
  'libs/client': [],
  'libs/contracts': [],
};

/** Only these may load `contracts` at run time: it brings zod, which would slow the start of every other process. */
const VALIDATORS = new Set(['apps/control-plane', 'libs/database']);

const folderNames = Object.keys(IMPORTS).map((folder) => folder.split('/')[1]);
const libraries = Object.keys(IMPORTS).flatMap((folder) => /^libs\/(.*)/.exec(folder)?.[1] ?? []);

function boundary([folder, allowed]) {
  // The SDK goes into every user's bundle, so it takes only types with it.
  const typesOnly = folder === 'libs/sdk' ? [...allowed, 'contracts'] : VALIDATORS.has(folder) ? [] : ['contracts'];
  const forbidden = libraries.filter((name) => !allowed.includes(name) && name !== 'contracts');
  const paths = [
    ...forbidden.map((name) => ({ name: `#libs/${name}`, message: `${folder} may not import ${name}.` })),
    ...typesOnly.map((name) => ({ name: `#libs/${name}`, allowTypeImports: true, message: 'Import only types.' })),
  ];
  const regex = `^(\\.\\./)+(apps|libs|${folderNames.join('|')})/|^#libs/.*/`;
  const patterns = [{ regex, message: 'Reach another folder through its index, as #libs/name.' }];
  return { files: [`${folder}/**`], rules: { 'no-restricted-imports': ['error', { paths, patterns }] } };
}

export default {
  plugins: ['typescript', 'unicorn', 'oxc', 'import'],
  categories: { correctness: 'error' },
  rules: {
    eqeqeq: 'error',
    'prefer-const': 'error',
    'no-var': 'error',
    'unicorn/prefer-node-protocol': 'error',
    'import/no-duplicates': 'error',
  },
  overrides: [
    {
      files: ['apps/**', 'libs/**'],
      rules: {
        'max-lines': ['error', { max: 450 }],
        'typescript/no-explicit-any': 'error',
        'typescript/explicit-function-return-type': ['error', { allowExpressions: true }],
        'typescript/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
      },
    },
    {
      files: ['apps/dashboard/**'],
      plugins: ['typescript', 'unicorn', 'oxc', 'import', 'react'],
      rules: {
        'react/rules-of-hooks': 'error',
        'react/exhaustive-deps': 'error',
        'react/jsx-key': 'error',
        'react/no-danger': 'error',
      },
    },
    ...Object.entries(IMPORTS).map(boundary),
    {
      files: ['**/*.test.ts', '**/*.test-d.ts', '**/*.fixture.ts', 'e2e/**'],
      rules: {
        'no-restricted-imports': 'off',
        'typescript/no-explicit-any': 'off',
        'typescript/explicit-function-return-type': 'off',
      },
    },
  ],
};
