import { expect, test } from 'vitest';
import { type Column, table } from './table.ts';

const rows = [
  ['日本語', '5', 'now'],
  ['a name that is rather long', '1,000', 'then'],
];
const columns: Column<string[]>[] = [
  { title: 'NAME', cell: (row) => row[0], kind: 'text' },
  { title: 'STEP', cell: (row) => row[1], kind: 'number' },
  { title: 'EMPTY', cell: () => '' },
  { title: 'WHEN', cell: (row) => row[2], optional: true },
];

test('columns line up by the width that text takes on a screen', () => {
  expect(table(rows, columns, 80)).toEqual([
    'NAME                         STEP  WHEN',
    '日本語                          5  now',
    'a name that is rather long  1,000  then',
  ]);
});

test('a narrow window shortens text, and then loses optional columns', () => {
  expect(table(rows, columns, 30)[2]).toBe('a name that is r…  1,000  then');
  expect(table(rows, columns, 22)[2]).toBe('a name that is…  1,000');
});
