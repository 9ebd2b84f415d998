import { constants } from 'node:fs';
import { createRequire } from 'node:module';
import { getSystemErrorName } from 'node:util';
import type * as Koffi from 'koffi';
import { withoutTermination } from './terminate.ts';

// Linux's values, which x64 and arm64 share.
const PROT_NONE = 0;
const PROT_READ_WRITE = 3;
const MAP_SHARED_FIXED = 0x11;
const MAP_PRIVATE_ANONYMOUS_NORESERVE = 0x4022;
const MADV_REMOVE = 9;
const MFD_CLOEXEC = 1;
const O_CLOEXEC = 0o2000000;
const POLLIN = 1;

/** The system calls that shared memory needs and Node lacks. Failures throw. */
export interface Libc {
  createMemoryFile(name: string): number;
  /** Both ends are non-blocking. */
  createPipe(): [readFd: number, writeFd: number];
  /** Claims addresses, with no memory behind them. */
  reserve(byteLength: number): bigint;
  /** Maps part of a file over reserved addresses, replacing what was mapped there. */
  map(address: bigint, byteLength: number, fd: number, fileOffset: number): ArrayBuffer;
  /** Frees the file's pages behind a mapping, in every process. They read as zeros afterwards. */
  discard(address: bigint, byteLength: number): void;
  unmap(address: bigint, byteLength: number): void;
  /** Blocks until the pipe has bytes, a signal arrives or the time is up, and empties the pipe. */
  awaitPipe(fd: number, timeoutMs: number): void;
  yieldCpu(): void;
}

let loaded: Libc | undefined;
let unavailable = false;

/** Loads koffi on a thread's first call, so that TCP works without it. */
export function libc(): Libc {
  return (loaded ??= withoutTermination(() => bind(createRequire(import.meta.url)('koffi') as typeof Koffi)));
}

export function libcIfAvailable(): Libc | undefined {
  try {
    return unavailable ? undefined : libc();
  } catch {
    unavailable = true;
    return undefined;
  }
}

function bind(koffi: typeof Koffi): Libc {
  const library = koffi.load(null);
  const checked = (prototype: string): ((...args: unknown[]) => number) => {
    const call = library.func(prototype);
    const { name } = call.info;
    return (...args: unknown[]): number => {
      const result = call(...args) as number;
      if (result === -1) throw new Error(`${name} failed with ${getSystemErrorName(-koffi.errno())}`);
      return result;
    };
  };
  const memfdCreate = checked('int memfd_create(const char *, unsigned int)');
  const pipe2 = checked('int pipe2(void *, int)');
  const mmap = checked('intptr_t mmap(uintptr_t, size_t, int, int, int, int64_t)');
  const madvise = checked('int madvise(uintptr_t, size_t, int)');
  const munmap = checked('int munmap(uintptr_t, size_t)');
  const ppoll = library.func('int ppoll(void *, unsigned long, void *, void *)');
  const read = library.func('intptr_t read(int, void *, size_t)');
  const schedYield = library.func('int sched_yield()');
  const pollRequest = Int32Array.of(0, POLLIN);
  const timespec = new BigInt64Array(2);
  const drain = new Uint8Array(256);

  return {
    createMemoryFile: (name: string): number => memfdCreate(name, MFD_CLOEXEC),
    createPipe(): [number, number] {
      const ends = new Int32Array(2);
      pipe2(ends, O_CLOEXEC | constants.O_NONBLOCK);
      return [ends[0], ends[1]];
    },
    reserve: (byteLength: number): bigint =>
      BigInt(mmap(0, byteLength, PROT_NONE, MAP_PRIVATE_ANONYMOUS_NORESERVE, -1, 0)),
    map(address: bigint, byteLength: number, fd: number, fileOffset: number): ArrayBuffer {
      mmap(address, byteLength, PROT_READ_WRITE, MAP_SHARED_FIXED, fd, fileOffset);
      return koffi.view(address, byteLength);
    },
    discard: (address: bigint, byteLength: number): void => void madvise(address, byteLength, MADV_REMOVE),
    unmap: (address: bigint, byteLength: number): void => void munmap(address, byteLength),
    awaitPipe(fd: number, timeoutMs: number): void {
      pollRequest[0] = fd;
      timespec[0] = BigInt(Math.floor(timeoutMs / 1000));
      timespec[1] = BigInt(Math.floor((timeoutMs % 1000) * 1e6));
      if (ppoll(pollRequest, 1, timespec, null) === 1) read(fd, drain, drain.length);
    },
    yieldCpu: (): void => void schedYield(),
  };
}
