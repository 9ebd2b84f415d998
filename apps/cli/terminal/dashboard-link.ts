import { fstatSync } from 'node:fs';
import type { Client } from '#libs/client';

const READABLE_BY_OTHERS = 0o044;

/** A link for a heading. In a file that others can read, such as a batch system's log, it must not let them run code. */
export async function dashboardLink(client: Client, fd: number, path?: string): Promise<{ url: string; note: string }> {
  const target = fstatSync(fd);
  if (!target.isFile() || (target.mode & READABLE_BY_OTHERS) === 0)
    return { url: await client.link('operator', path), note: '' };
  const note = ' (read-only, because others can read this file; to act, run: wavemark dashboard)';
  return { url: await client.link('viewer', path), note };
}
