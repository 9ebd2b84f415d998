import { readdir, stat, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { DataDirectory } from './data-directory.ts';

/** A walk is reused for this many times its own duration, so that a large store is not read all the time. */
const REST_FACTOR = 100;

export interface StoreSize {
  readonly databaseBytes: number;
  readonly jobsBytes: number;
  readonly availableBytes: number;
  readonly capacityBytes: number;
}

/** Files come and go during the walk, and one that has gone takes no room. */
async function bytesAt(path: string): Promise<number> {
  const found = await stat(path).catch((): undefined => undefined);
  if (!found?.isDirectory()) return found?.size ?? 0;
  let bytes = 0;
  for (const name of await readdir(path).catch((): string[] => [])) bytes += await bytesAt(join(path, name));
  return bytes;
}

/** How large the data directory is, and how much room its file system has. */
@Injectable()
export class StoreMeter {
  private jobsBytes: Promise<number> | undefined;
  private staleAtMs = 0;

  constructor(private readonly directory: DataDirectory) {}

  async measure(): Promise<StoreSize> {
    const { databasePath } = this.directory;
    if (performance.now() >= this.staleAtMs) this.walk();
    const { bsize, blocks, bavail } = await statfs(databasePath);
    return {
      databaseBytes: (await bytesAt(databasePath)) + (await bytesAt(`${databasePath}-wal`)),
      jobsBytes: await this.jobsBytes!,
      availableBytes: bsize * bavail,
      capacityBytes: bsize * blocks,
    };
  }

  /** Only the first walk is waited for. */
  private walk(): void {
    const startMs = performance.now();
    this.staleAtMs = Infinity;
    const walking = bytesAt(this.directory.jobsPath).finally((): void => {
      this.staleAtMs = startMs + REST_FACTOR * (performance.now() - startMs);
      this.jobsBytes = walking;
    });
    this.jobsBytes ??= walking;
  }
}
