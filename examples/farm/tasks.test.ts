import { expect, test } from 'vitest';
import { fileOf } from '../graph/file.fixture.ts';
import { readTasks } from './tasks.ts';

test('reads tasks past a byte-order mark, CRLF and blank lines', async () => {
  expect(await readTasks(fileOf('\uFEFF{"id":"9007199254740993"}\r\n \r\n{"x":0.12345678901234567}'))).toEqual([
    { line: 1, input: { id: '9007199254740993' } },
    { line: 3, input: { x: 0.12345678901234566 } },
  ]);
});

test.each([
  ['{}\n\n{"id":', /line 3: .* is not JSON/],
  ['[{"id":1},{"id":2}]', /line 1: .* is not a JSON object/],
  ['{}\n{"id":9007199254740993}', /line 2: "9007199254740993" has too many digits/],
  [Buffer.from('{"name":"é"}', 'latin1'), /line 1: .* Save the file as UTF-8/],
])('refuses %s', async (contents, message) => {
  await expect(readTasks(fileOf(contents))).rejects.toThrow(message);
});
