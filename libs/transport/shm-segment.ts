import { timingSafeEqual } from 'node:crypto';
import { closeSync, constants, fstatSync, openSync, readlinkSync, readSync, writeSync } from 'node:fs';
import { prove, PROOF_BYTES } from './proof.ts';
import type { Identity } from './types.ts';

export const SEGMENT_NAME = 'wavemark';

/** Names a file without opening it, which could have effects on a device or a pipe. */
const O_PATH = 0o10000000;
const ONE_BYTE = new Uint8Array(1);

/** A rank's memory, and the writing end of the pipe that wakes it. */
export interface Segment {
  readonly segmentFd: number;
  readonly bellFd: number;
}

export function pipeName(fd: number): string {
  return `pipe:[${fstatSync(fd).ino}]`;
}

/** Writes the header that peers check, and returns the address under which they find the segment. */
export function publishSegment(owner: Identity, { segmentFd, bellFd }: Segment): string {
  const address = [process.pid, segmentFd, bellFd, pipeName(bellFd)].join('/');
  writeSync(segmentFd, prove(owner, 'segment', owner.rank, address), 0, PROOF_BYTES, 0);
  return address;
}

/**
 * Opens a peer's segment, or throws if the address has come to mean something else.
 * Node closes both descriptors when the calling Worker exits, however it exits.
 */
export function openSegment(self: Identity, peer: number, address: string): Segment {
  const [pid, peerSegmentFd, peerBellFd, bellName] = address.split('/');
  const segmentFd = openIfNamed(
    `/proc/${pid}/fd/${peerSegmentFd}`,
    `/memfd:${SEGMENT_NAME} (deleted)`,
    constants.O_RDWR,
  );
  try {
    const header = Buffer.alloc(PROOF_BYTES);
    readSync(segmentFd, header, 0, PROOF_BYTES, 0);
    if (!timingSafeEqual(header, prove(self, 'segment', peer, address))) {
      throw new Error('its shared memory belongs to another job, attempt or rank');
    }
    const bellFd = openIfNamed(`/proc/${pid}/fd/${peerBellFd}`, bellName, constants.O_WRONLY | constants.O_NONBLOCK);
    return { segmentFd, bellFd };
  } catch (error) {
    closeSync(segmentFd);
    throw error;
  }
}

function openIfNamed(path: string, name: string, flags: number): number {
  const pinnedFd = openSync(path, O_PATH);
  try {
    const pinnedPath = `/proc/self/fd/${pinnedFd}`;
    if (readlinkSync(pinnedPath) !== name) throw new Error(`it has closed its shared memory (${path} is another file)`);
    return openSync(pinnedPath, flags);
  } finally {
    closeSync(pinnedFd);
  }
}

/** Throws if the bell's owner is gone. */
export function ringBell(bellFd: number): void {
  try {
    writeSync(bellFd, ONE_BYTE);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    // A full pipe is a bell that is ringing already.
    if (code === 'EAGAIN') return;
    throw code === 'EPIPE' ? new Error('it has exited or closed its shared memory') : error;
  }
}
