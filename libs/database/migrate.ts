import { readFileSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Sql } from './sql.ts';

/** Applies the numbered files that the database has not had yet, all or none. */
export function migrate({ connection }: Sql): void {
  const directory = join(dirname(createRequire(import.meta.url).resolve('#package')), 'migrations');
  const files = readdirSync(directory)
    .filter((name): boolean => /^\d+-.*\.sql$/.test(name))
    .toSorted();
  const version = connection.pragma('user_version', { simple: true }) as number;
  if (version > files.length) {
    throw new Error(
      `it was written by a newer Wavemark (schema ${version}; this one knows up to ${files.length}). ` +
        'Upgrade Wavemark, or use another data directory',
    );
  }
  if (version === files.length) return;
  connection.transaction((): void => {
    for (const file of files.slice(version)) connection.exec(readFileSync(join(directory, file), 'utf8'));
    connection.pragma(`user_version = ${files.length}`);
  })();
}
