import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { CHUNK_BYTES } from './chunk.ts';
import { ChunkStore, DamagedChunkError } from './index.ts';

// The real file system, watched: a power cut and a full disk cannot be had in a test.
const disk = vi.hoisted(() => ({ events: [], openFiles: 0, before: undefined }));
vi.mock('node:fs/promises', async (importOriginal) => {
  const real = await importOriginal();
  return {
    ...real,
    async rename(from, to) {
      await real.rename(from, to);
      disk.events.push(['rename', from]);
    },
    async open(path, ...rest) {
      disk.before?.('open', []);
      const file = await real.open(path, ...rest);
      disk.openFiles++;
      for (const call of ['read', 'write', 'sync', 'datasync', 'close']) {
        const original = file[call].bind(file);
        file[call] = async (...args) => {
          disk.before?.(call, args);
          const result = await original(...args);
          if (call === 'close') disk.openFiles--;
          if (call.endsWith('sync')) disk.events.push(['sync', path]);
          return result;
        };
      }
      return file;
    },
  };
});

let root, directory, store;
beforeEach(() => {
  root = fs.mkdtempSync(join(tmpdir(), 'wavemark chunks '));
  directory = join(root, 'jobs', '1');
  store = new ChunkStore(directory);
  Object.assign(disk, { events: [], before: undefined });
});
afterEach(() => fs.rmSync(root, { recursive: true }));

function image(byteLength, seed = 0) {
  const bytes = new Uint8Array(new SharedArrayBuffer(byteLength + 3), 3);
  if (byteLength > 0) bytes.set(createHash('shake128', { outputLength: byteLength }).update(String(seed)).digest());
  return bytes;
}

async function expectStored(manifest, bytes) {
  const target = new Uint8Array(new SharedArrayBuffer(manifest.byteLength + 5), 5).fill(7);
  await new ChunkStore(directory).read(manifest, target);
  expect(Buffer.compare(target, bytes)).toBe(0);
}

const systemError = (code) => Object.assign(new Error(code), { code });
const temporaryFiles = () => fs.readdirSync(directory).filter((name) => name.endsWith('.tmp'));

describe('put and read', () => {
  it('give back images of any length', async () => {
    const lengths = fc.tuple(fc.nat(3), fc.integer({ min: -2, max: 2 })).map(([n, d]) => Math.abs(n * CHUNK_BYTES + d));
    const property = fc.asyncProperty(lengths, fc.nat(2), async (length, seed) => {
      const bytes = image(length, seed);
      await expectStored((await store.put(bytes)).manifest, bytes);
    });
    await fc.assert(property, { seed: 1, numRuns: 20, examples: [[0, 0]] });
  });

  it('keep the names that earlier releases gave', async () => {
    const { manifest } = await store.put(Buffer.from('abc'));
    expect(manifest.chunks).toEqual(['6437b3ac38465133ffb63b75273a8db548c558465d79db03fd359c6cd5bd9d85']);
  });

  it('store only what changed, and equal chunks once', async () => {
    const bytes = new Uint8Array(6 * CHUNK_BYTES);
    expect((await store.put(bytes)).storedBytes).toBe(CHUNK_BYTES);
    expect((await store.put(bytes)).storedBytes).toBe(0);
    bytes[2 * CHUNK_BYTES + 9] = 1;
    const { manifest, storedBytes } = await store.put(bytes);
    expect(storedBytes).toBe(CHUNK_BYTES);
    await expectStored(manifest, bytes);
  });

  it('let several writers put the same chunks at once', async () => {
    const bytes = image(5 * CHUNK_BYTES);
    const results = await Promise.all([1, 2, 3, 4].map(() => new ChunkStore(directory).put(bytes)));
    for (const { manifest } of results) await expectStored(manifest, bytes);
    expect(fs.readdirSync(directory)).toHaveLength(5);
  });

  it('carry on after short reads and writes', async () => {
    disk.before = (call, args) => {
      if (call === 'read' || call === 'write') args[2] = Math.min(args[2], 1000);
    };
    const bytes = image(4500);
    await expectStored((await store.put(bytes)).manifest, bytes);
  });

  it('keep images private', async () => {
    const { manifest } = await store.put(image(10));
    expect(fs.statSync(directory).mode & 0o777).toBe(0o700);
    expect(fs.statSync(join(directory, manifest.chunks[0])).mode & 0o777).toBe(0o600);
  });

  it('refuse a target of another length', async () => {
    await expect(store.read((await store.put(image(10))).manifest, new Uint8Array(11))).rejects.toThrow(RangeError);
  });
});

describe('durability', () => {
  it('syncs a chunk, renames it, then syncs the directory, and nothing more', async () => {
    await store.put(image(10, 1));
    disk.events = [];
    await store.put(image(10, 2));
    const temporary = expect.stringMatching(/\.tmp$/);
    expect(disk.events).toEqual([
      ['sync', temporary],
      ['rename', temporary],
      ['sync', directory],
    ]);
  });

  it('syncs the directories that a killed writer may have left unsynced', async () => {
    await store.put(image(10));
    disk.events = [];
    expect((await new ChunkStore(directory).put(image(10))).storedBytes).toBe(0);
    for (const path of [directory, dirname(directory), root]) expect(disk.events).toContainEqual(['sync', path]);
  });

  it.each(['write', 'datasync'])('rejects with the cause when %s fails, and leaves nothing behind', async (failing) => {
    let calls = 0;
    disk.before = (call) => {
      if (call === failing && ++calls === 3) throw systemError('ENOSPC');
    };
    const bytes = image(16 * CHUNK_BYTES);
    await expect(store.put(bytes)).rejects.toMatchObject({ code: 'ENOSPC' });
    expect(disk.openFiles).toBe(0);
    expect(temporaryFiles()).toEqual([]);
    await expectStored((await store.put(bytes)).manifest, bytes);
  });

  it('stops when aborted', async () => {
    const controller = new AbortController();
    disk.before = (call) => call === 'write' && controller.abort(new Error('abandoned'));
    await expect(store.put(image(16 * CHUNK_BYTES), controller.signal)).rejects.toThrow('abandoned');
    expect(disk.openFiles).toBe(0);
    expect(temporaryFiles()).toEqual([]);
    expect(fs.readdirSync(directory).length).toBeLessThan(16);
  });
});

describe('damage', () => {
  const flipBit = (path) => {
    const bytes = fs.readFileSync(path);
    bytes[bytes.length - 1] ^= 1;
    fs.writeFileSync(path, bytes);
  };

  it.each([
    ['is missing', fs.rmSync],
    ['is truncated', (path) => fs.truncateSync(path, 100)],
    ['does not match its hash', flipBit],
  ])('a chunk that %s is named, and the next put heals it', async (damage, inflict) => {
    const bytes = image(3 * CHUNK_BYTES);
    const { manifest } = await store.put(bytes);
    inflict(join(directory, manifest.chunks[1]));
    const error = await store.read(manifest, new Uint8Array(bytes.length)).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(DamagedChunkError);
    expect(error.message).toBe(`Chunk ${manifest.chunks[1]} in ${directory} ${damage}.`);
    expect((await store.put(bytes)).storedBytes).toBe(CHUNK_BYTES);
    await expectStored(manifest, bytes);
  });

  it('is not what running out of file descriptors is called', async () => {
    const { manifest } = await store.put(image(10));
    disk.before = () => {
      throw systemError('EMFILE');
    };
    await expect(store.read(manifest, new Uint8Array(10))).rejects.toMatchObject({ code: 'EMFILE' });
  });

  it('includes a manifest with a bad name or too few chunks', async () => {
    const [name] = (await store.put(image(10))).manifest.chunks;
    const read = (chunks) => store.read({ byteLength: 10, chunks }, new Uint8Array(10));
    await expect(read([`../${basename(directory)}/${name}`])).rejects.toThrow("not a chunk's name");
    await expect(read([])).rejects.toThrow(DamagedChunkError);
  });
});

describe('removal', () => {
  it('sweeps dead chunks and temporary files only', async () => {
    const { manifest } = await store.put(image(100, 1));
    await store.put(image(200, 2));
    fs.writeFileSync(join(directory, `${manifest.chunks[0]}.1-a.tmp`), 'half');
    fs.writeFileSync(join(directory, 'notes'), 'not ours');
    expect(await store.sweep(new Set(manifest.chunks))).toEqual({ removedBytes: 204 });
    expect(fs.readdirSync(directory).sort()).toEqual([...manifest.chunks, 'notes']);
  });
});
