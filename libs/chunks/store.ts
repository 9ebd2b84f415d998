import { mkdir, readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Manifest } from '#libs/contracts';
import { CHUNK_BYTES, DamagedChunkError, chunkOf, countChunks, isChunkName, nameChunk } from './chunk.ts';
import {
  TEMPORARY_SUFFIX,
  errorCode,
  fillFromFile,
  ignoreMissing,
  removeFile,
  syncDirectory,
  syncParents,
  writeAtomically,
} from './files.ts';
import { runInLanes } from './lanes.ts';

/** One job's images, as fixed-size content-addressed files in a directory that its ranks' processes share. */
export class ChunkStore {
  readonly #directory: string;
  #parentsAreSynced = false;

  constructor(directory: string) {
    this.#directory = resolve(directory);
  }

  /**
   * Durable when it resolves. `storedBytes` counts only chunks that were absent or damaged. `bytes` must not change
   * until the promise settles; by then none of the call's I/O is running, whether it succeeded or not.
   */
  async put(bytes: Uint8Array, signal?: AbortSignal): Promise<{ manifest: Manifest; storedBytes: number }> {
    signal?.throwIfAborted();
    await this.#makeDirectory();
    const chunks: string[] = [];
    const seen = new Set<string>();
    const scratchByLane: Buffer[] = [];
    let storedBytes = 0;
    await runInLanes(countChunks(bytes.length), async (index, lane): Promise<void> => {
      signal?.throwIfAborted();
      const chunk = chunkOf(bytes, index);
      const name = nameChunk(chunk);
      chunks[index] = name;
      // A run of equal chunks does no I/O, so it has to yield by itself.
      if (seen.has(name)) return setImmediate();
      seen.add(name);
      const path = join(this.#directory, name);
      scratchByLane[lane] ??= Buffer.allocUnsafeSlow(Math.min(CHUNK_BYTES, bytes.length));
      if (await holdsExactly(path, chunk, scratchByLane[lane])) return;
      await writeAtomically(path, chunk);
      storedBytes += chunk.length;
    });
    // Also when nothing was written: a chunk's writer may have been killed between its rename and this sync.
    await syncDirectory(this.#directory);
    return { manifest: { byteLength: bytes.length, chunks }, storedBytes };
  }

  /** Fills `target`, which is `manifest.byteLength` long, checking each chunk. */
  async read(manifest: Manifest, target: Uint8Array): Promise<void> {
    const { byteLength, chunks } = manifest;
    if (target.length !== byteLength) {
      throw new RangeError(`An image of ${byteLength} bytes cannot be read into a buffer of ${target.length}.`);
    }
    if (chunks.length !== countChunks(byteLength)) {
      throw new DamagedChunkError(
        `The manifest names ${chunks.length} chunks, but its ${byteLength} bytes take ${countChunks(byteLength)}.`,
      );
    }
    await runInLanes(chunks.length, (index): Promise<void> => this.#readChunk(chunks[index], chunkOf(target, index)));
  }

  /** Removes every chunk not in `live`, and temporary files. No `put` that is still wanted may be under way. */
  async sweep(live: ReadonlySet<string>): Promise<{ removedBytes: number }> {
    const names = (await readdir(this.#directory).catch(ignoreMissing)) ?? [];
    const dead = names.filter((name): boolean =>
      isChunkName(name) ? !live.has(name) : name.endsWith(TEMPORARY_SUFFIX),
    );
    let removedBytes = 0;
    await runInLanes(dead.length, async (index): Promise<void> => {
      const sizeBytes = await removeFile(join(this.#directory, dead[index]));
      removedBytes += sizeBytes;
    });
    return { removedBytes };
  }

  async #makeDirectory(): Promise<void> {
    const firstMade = await mkdir(this.#directory, { recursive: true, mode: 0o700 });
    if (firstMade !== undefined) this.#parentsAreSynced = false;
    if (this.#parentsAreSynced) return;
    await syncParents(this.#directory);
    this.#parentsAreSynced = true;
  }

  async #readChunk(name: string, target: Uint8Array): Promise<void> {
    if (!isChunkName(name)) {
      throw new DamagedChunkError(`The manifest holds ${JSON.stringify(name)}, which is not a chunk's name.`);
    }
    const damage = await readAndCheck(join(this.#directory, name), name, target);
    if (damage !== undefined) throw new DamagedChunkError(`Chunk ${name} in ${this.#directory} ${damage}.`);
  }
}

/** Says what is wrong with the chunk, if anything. Trouble that may pass, such as too many open files, is thrown. */
async function readAndCheck(path: string, name: string, target: Uint8Array): Promise<string | undefined> {
  try {
    if (!(await fillFromFile(path, target))) return 'is truncated';
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return 'is missing';
    if (errorCode(error) === 'EIO') return 'cannot be read from the disk';
    throw error;
  }
  return nameChunk(target) === name ? undefined : 'does not match its hash';
}

/**
 * A stored chunk is reused only if it still equals the new one; comparing costs a fifth of hashing. Otherwise it is
 * written again, which also heals the older images that name it.
 */
async function holdsExactly(path: string, chunk: Uint8Array, scratch: Buffer): Promise<boolean> {
  const stored = scratch.subarray(0, chunk.length);
  return (await fillFromFile(path, stored).catch((): boolean => false)) && stored.equals(chunk);
}
