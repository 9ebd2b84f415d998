import { closeSync, mkdtempSync, openSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openSegment } from './shm-segment.ts';
import { openShmService } from './shm-service.ts';

const owner = { rank: 1, size: 3, attempt: 5, secret: 'the secret of the job' };
const sender = { ...owner, rank: 0 };

function openOwner() {
  const service = openShmService(owner);
  onTestFinished(() => service.close());
  return service;
}

describe.runIf(process.platform === 'linux')('a segment', () => {
  test('is refused under the wrong rank, leaving nothing open', () => {
    const { address } = openOwner();
    const fdCount = readdirSync('/proc/self/fd').length;
    expect(() => openSegment(sender, 2, address)).toThrow('another job, attempt or rank');
    expect(readdirSync('/proc/self/fd')).toHaveLength(fdCount);
  });

  test("whose descriptor has become a user's file is refused, and the file is untouched", () => {
    const folder = mkdtempSync(join(tmpdir(), 'wavemark-segment-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const path = join(folder, 'results.txt');
    writeFileSync(path, 'precious');
    const service = openOwner();
    service.close();
    const fd = openSync(path, 'r+');
    onTestFinished(() => closeSync(fd));
    expect(service.address.split('/')[1]).toBe(String(fd));
    expect(() => openSegment(sender, 1, service.address)).toThrow('is another file');
    expect(readFileSync(path, 'utf8')).toBe('precious');
  });

  test('and its bell are not inherited by programs that a rank starts', () => {
    const [, segmentFd, bellFd] = openOwner().address.split('/');
    for (const fd of [segmentFd, bellFd]) {
      const flags = /flags:\s*(\d+)/.exec(readFileSync(`/proc/self/fdinfo/${fd}`, 'utf8'))![1];
      expect(parseInt(flags, 8) & 0o2000000).not.toBe(0);
    }
  });

  test('can be woken and closed again after it was closed', () => {
    const service = openOwner();
    service.close();
    expect(() => [service.wake(), service.close()]).not.toThrow();
  });
});
