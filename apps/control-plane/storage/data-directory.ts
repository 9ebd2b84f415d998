import { randomBytes } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import type { Ownership } from '#libs/contracts';
import { type FileLock, lockFile } from '#libs/database';

const OWNERSHIP_FILE = 'control-plane.json';

/** Where everything is kept. Holding one means holding its lock. */
export class DataDirectory {
  /** Tells this control plane from any other that has had the directory or the port. */
  readonly instance = randomBytes(6).toString('hex');
  readonly databasePath: string;
  readonly jobsPath: string;
  /** For bundles that are still being checked. */
  readonly stagingPath: string;

  private constructor(
    private readonly path: string,
    private readonly lock: FileLock,
  ) {
    this.databasePath = join(path, 'wavemark.db');
    this.jobsPath = join(path, 'jobs');
    this.stagingPath = join(path, 'bundles.tmp');
  }

  /** Undefined when another control plane has it. */
  static claim(path: string): DataDirectory | undefined {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    // A directory that holds other things is not ours to hide. Each file of ours is private anyway.
    const fresh = readdirSync(path).every((name): boolean => name.startsWith('control-plane.'));
    const lock = lockFile(join(path, 'control-plane.lock'));
    if (!lock) return undefined;
    if (fresh) {
      chmodSync(path, 0o700);
      writeFileSync(join(path, '.gitignore'), '*\n');
    }
    const directory = new DataDirectory(path, lock);
    directory.removeTransients();
    return directory;
  }

  static describeOwner(path: string): string {
    let owner = '';
    try {
      const { pid, url } = JSON.parse(readFileSync(join(path, OWNERSHIP_FILE), 'utf8')) as Ownership;
      owner = ` (process ${pid}, at ${url})`;
    } catch {
      // It is still starting, or already stopping.
    }
    return `Another control plane${owner} owns ${path}. Use that one, or choose another --data-dir.`;
  }

  jobPath(job: string): string {
    return join(this.jobsPath, job);
  }

  chunksPath(job: string): string {
    return join(this.jobPath(job), 'chunks');
  }

  /** The token in a file, made on first use. */
  token(file: 'token' | 'viewer-token'): string {
    const path = join(this.path, file);
    const stored = existsSync(path) ? readFileSync(path, 'utf8').trim() : '';
    if (stored !== '') return stored;
    const token = randomBytes(32).toString('base64url');
    writeFileSync(path, `${token}\n`, { mode: 0o600 });
    return token;
  }

  /** Lets commands find this control plane. */
  announce(url: string): void {
    const ownership: Ownership = { url, pid: process.pid, instance: this.instance };
    const path = join(this.path, OWNERSHIP_FILE);
    writeFileSync(`${path}.tmp`, JSON.stringify(ownership), { mode: 0o600 });
    renameSync(`${path}.tmp`, path);
  }

  release(): void {
    this.removeTransients();
    this.lock.release();
  }

  private removeTransients(): void {
    rmSync(join(this.path, OWNERSHIP_FILE), { force: true });
    rmSync(this.stagingPath, { recursive: true, force: true });
  }
}
