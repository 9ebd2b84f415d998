import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Api, type Workspace, test as base, expect, until } from '../support/index.ts';

export function shipped(path: string): string {
  return fileURLToPath(new URL(`../../dashboards/${path}`, import.meta.url));
}

export function readShipped(path: string): string {
  return readFileSync(shipped(path), 'utf8');
}

export const RULES = readShipped('prometheus/wavemark-alerts.yml');

/** Fails, with what promtool said, unless it succeeds. */
export function promtool(args: string[], input?: string): void {
  const { status, stdout, stderr, error } = spawnSync('promtool', args, { input, encoding: 'utf8' });
  expect(status, `promtool ${args.join(' ')}: ${error?.message ?? stdout + stderr}`).toBe(0);
}

export class Prometheus {
  constructor(private readonly url: string) {}

  async get(path: string, parameters: Record<string, string>): Promise<any> {
    const answer: any = await (await fetch(`${this.url}/api/v1/${path}?${new URLSearchParams(parameters)}`)).json();
    if (answer.status !== 'success') throw new Error(`${JSON.stringify(parameters)}: ${answer.error}`);
    return answer.data;
  }

  async query(query: string): Promise<any[]> {
    return (await this.get('query', { query })).result;
  }

  /** Waits until the query has a result, and gives the labels of each series. */
  async until(query: string): Promise<Record<string, string>[]> {
    return until(query, async () => {
      const result = await this.query(query);
      return result.length > 0 && result.map(({ metric }) => metric);
    });
  }
}

/** The shipped files, with only the address, the token's path and the intervals changed. */
function configure(wavemark: Workspace, api: Api): string {
  wavemark.write('wavemark-alerts.yml', RULES);
  return wavemark.write(
    'prometheus.yml',
    readShipped('prometheus/prometheus.yml')
      .replace(/(?<=targets: ).*/, `['${new URL(api.url).host}']`)
      .replace(/(?<=credentials_file: ).*/, join(wavemark.dataDirectory, 'viewer-token'))
      .replaceAll(/(?<=_interval: ).*/g, '1s'),
  );
}

/** A control plane, and a real Prometheus that scrapes it. */
export const test = base.extend<{ api: Api; prometheus: Prometheus }>({
  api: async ({ wavemark }, use) => use((await wavemark.serve()).api),
  prometheus: async ({ wavemark, api }, use) => {
    const config = configure(wavemark, api);
    promtool(['check', 'config', config]);
    const args = [`--config.file=${config}`, '--storage.tsdb.path=samples', '--web.listen-address=127.0.0.1:0'];
    const child = spawn('prometheus', args, { cwd: wavemark.path, stdio: ['ignore', 'ignore', 'pipe'] });
    const closed = once(child, 'close');
    let log = '';
    child.stderr.setEncoding('utf8').on('data', (text: string) => (log += text));
    try {
      const [, address] = await until('Prometheus to be ready', () => {
        if (child.exitCode !== null) throw new Error(`Prometheus ended:\n${log}`);
        return log.includes('Server is ready') && /msg="Listening on".* address=(\S+)/.exec(log);
      });
      await use(new Prometheus(`http://${address}`));
    } finally {
      child.kill('SIGKILL');
      await closed;
    }
  },
});
