import { access, constants, open, rename, rm, stat, unlink } from 'node:fs/promises';
import { dirname } from 'node:path';

export const TEMPORARY_SUFFIX = '.tmp';

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}

/** For `catch`: a file that is not there gives `undefined`. */
export function ignoreMissing(error: unknown): undefined {
  if (errorCode(error) !== 'ENOENT') throw error;
}

/** Reads the start of a file into `target`. False when the file is too short to fill it. */
export async function fillFromFile(path: string, target: Uint8Array): Promise<boolean> {
  const file = await open(path, 'r');
  try {
    for (let filled = 0; filled < target.length;) {
      const { bytesRead } = await file.read(target, filled, target.length - filled, filled);
      if (bytesRead === 0) return false;
      filled += bytesRead;
    }
    return true;
  } finally {
    await file.close();
  }
}

/** Gives `path` to the bytes only once they are on disk. The name itself lasts once its directory is synced. */
export async function writeAtomically(path: string, bytes: Uint8Array): Promise<void> {
  const temporaryPath = `${path}.${process.pid}-${Math.random().toString(36).slice(2)}${TEMPORARY_SUFFIX}`;
  const file = await open(temporaryPath, 'wx', 0o600);
  try {
    try {
      for (let written = 0; written < bytes.length;) {
        written += (await file.write(bytes, written, bytes.length - written, written)).bytesWritten;
      }
      await file.datasync();
    } finally {
      await file.close();
    }
    await rename(temporaryPath, path);
  } catch (error) {
    // The first failure is the one to report; a sweep removes the file if this cannot.
    await rm(temporaryPath).catch((): void => {});
    throw error;
  }
}

export async function syncDirectory(path: string): Promise<void> {
  const directory = await open(path, 'r');
  try {
    await directory.sync();
  } finally {
    await directory.close();
  }
}

/** Makes the path to a directory durable, whichever process made its parts. None can have changed a read-only parent. */
export async function syncParents(path: string): Promise<void> {
  const parent = dirname(path);
  if (parent === path) return;
  try {
    await access(parent, constants.R_OK | constants.W_OK);
  } catch {
    return;
  }
  await syncDirectory(parent);
  await syncParents(parent);
}

/** Resolves to the file's size, or 0 if another process removed it first. */
export async function removeFile(path: string): Promise<number> {
  try {
    const { size } = await stat(path);
    await unlink(path);
    return size;
  } catch (error) {
    ignoreMissing(error);
    return 0;
  }
}
