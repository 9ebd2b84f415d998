import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RawJson, toJsonText } from './json.ts';

test('plain data is written as JSON.stringify writes it', () => {
  fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      expect(toJsonText({ value, absent: undefined })).toBe(JSON.stringify({ value }));
    }),
    { seed: 1 },
  );
});

test('raw text is not touched', () => {
  const text = '{"2":-0,"1":12345678901234567890}';
  expect(toJsonText([{ value: new RawJson(text) }])).toBe(`[{"value":${text}}]`);
});
