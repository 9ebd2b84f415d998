import { expect, test } from 'vitest';
import { LogBuffer } from './log-buffer.ts';

const batch = (lines: string[]) => ({ rank: 0, attempt: 1, stream: 'stdout' as const, atMs: 1, lines });

test('while the disk stands still the backlog is bounded, and the loss is noted in its place', () => {
  const written: string[] = [];
  const buffer = new LogBuffer((batches) => {
    for (const { lines } of batches) for (const line of lines) written.push(line);
    return new Promise(() => {});
  });
  const line = 'x'.repeat(2 ** 20);
  for (let count = 0; count < 200; count++) buffer.add(batch([line]));
  expect(written).toHaveLength(1);
  buffer.flush();
  expect(written).toHaveLength(130);
  expect(written.at(-1)).toContain('71 log lines were dropped');
});
