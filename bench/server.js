import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../dist/bin/cli.js', import.meta.url));
const PATIENCE_MS = 180_000;

export async function until(probe, everyMs = 100) {
  for (const deadlineMs = Date.now() + PATIENCE_MS; Date.now() < deadlineMs; await sleep(everyMs)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Timed out waiting for ${probe}`);
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** A control plane on a data directory of its own, under TMPDIR, which should be a real disk. */
export class Server {
  static async start(directory = mkdtempSync(join(tmpdir(), 'wavemark-bench-'))) {
    const child = spawn(process.execPath, [CLI, 'serve', '--json', '--port', '0', '--data-dir', directory], {
      env: { ...process.env, WAVEMARK_TOKEN: undefined },
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    const [line] = await once(createInterface(child.stdout), 'line');
    const token = readFileSync(join(directory, 'token'), 'utf8').trim();
    return Object.assign(new Server(), { directory, child, token, url: JSON.parse(line).url });
  }

  async call(method, path, body) {
    const headers = { authorization: `Bearer ${this.token}`, 'content-type': 'application/json' };
    const response = await fetch(`${this.url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${text}`);
    return text && JSON.parse(text);
  }

  async list(path) {
    return (await this.call('GET', `${path}?limit=10000`)).items;
  }

  /** Submits one of `bench/programs`. */
  async submit(name, request) {
    const program = fileURLToPath(new URL(`programs/${name}.ts`, import.meta.url));
    return (await this.call('POST', '/jobs', { program, ...request })).id;
  }

  untilJob(id, holds, everyMs) {
    return until(async () => {
      const job = await this.call('GET', `/jobs/${id}`);
      if (job.status === 'failed') throw new Error(job.error);
      return holds(job) && job;
    }, everyMs);
  }

  async remove(id) {
    await this.call('POST', `/jobs/${id}/cancel`);
    await this.untilJob(id, ({ status }) => status === 'cancelled');
    await this.call('DELETE', `/jobs/${id}`);
  }

  async stop() {
    this.child.kill();
    await once(this.child, 'exit');
    rmSync(this.directory, { recursive: true, force: true });
  }
}
