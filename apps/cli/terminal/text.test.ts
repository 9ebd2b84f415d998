import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bytes, duration, measure, oneLine, percent, printable } from './text.ts';

test('no control character survives, whatever sequence it is part of', () => {
  const unit = fc.constantFrom('\x1b', '[', ']', '2J', '0;', '\x07', '\x9b', '\r', '\n', '\t', '\b', '\u202e', 'a');
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      expect(oneLine(text)).not.toMatch(/[\p{Cc}\u202e]/u);
    }),
    { seed: 1, numRuns: 1000 },
  );
  expect(printable('\x1b[31mred\x1b[0m\r\n\t日本')).toBe('red\n\t日本');
});

test('figures are short, and round up into the next unit', () => {
  const durations = [0.042, 4.26, 999.7, 9960, 59_900, 3_725_000, 90_000_000];
  expect(durations.map(duration)).toEqual(['0.04ms', '4.3ms', '1.0s', '10s', '1m 0s', '1h 2m', '1d 1h']);
  expect([0, 1000, 1536, 2 ** 30].map(bytes)).toEqual(['0 B', '1,000 B', '1.5 KiB', '1 GiB']);
  expect([0, 1.2e-7, 3.14159, -12_345.6].map(measure)).toEqual(['0', '1.20e-7', '3.14', '-12,346']);
  expect([0.29, 0.999].map(percent)).toEqual(['29%', '99%']);
});
