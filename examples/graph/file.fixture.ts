import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A file named input.txt that lasts as long as the test. */
export function fileOf(contents: string | Uint8Array): string {
  const directory = mkdtempSync(join(tmpdir(), 'wavemark example-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  writeFileSync(join(directory, 'input.txt'), contents);
  return join(directory, 'input.txt');
}
