import { createHash, randomUUID } from 'node:crypto';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { mkdir, open, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { bundleProgram, checkProgram } from '#libs/bundler';
import type { ProgramRequest } from '#libs/contracts';
import type { BranchCode } from '#libs/database';
import type { DataDirectory } from '../storage/data-directory.ts';

/** A check that takes longer ends itself when this process does. */
const SETTLE_PATIENCE_MS = 5000;

/** `storedBundle` is the path of a bundle to use in place of the program's source. */
type Request = ProgramRequest & { readonly storedBundle?: string };

export interface CheckedProgram {
  readonly code: BranchCode;
  readonly warnings: string[];
  /** Makes the bundle a durable part of a job. */
  keepFor(job: string): Promise<void>;
}

interface Preparation {
  readonly request: Request;
  readonly bundlePath: string;
  readonly staged: Promise<unknown>;
  readonly checked: Promise<CheckedProgram>;
}

async function sync(path: string): Promise<void> {
  const file = await open(path);
  await file.sync().finally((): Promise<void> => file.close());
}

/** Resolves once this process has started another, and has had a turn in which to write to it. */
async function nextSpawn(): Promise<void> {
  await new Promise<void>((resolve): void => {
    const onSpawn = (): void => {
      unsubscribe('child_process', onSpawn);
      resolve();
    };
    subscribe('child_process', onSpawn);
  });
  await setImmediate();
}

/** Bundles and checks users' programs. It needs nothing of Nest, so that it can work while Nest loads. */
export class Programs {
  private bundling = 0;
  private anticipated: Preparation | undefined;

  constructor(private readonly directory: DataDirectory) {}

  /** Begins on a request that is about to come. Resolves once the rest is the work of another process. */
  async anticipate(request: ProgramRequest): Promise<void> {
    this.anticipated = this.prepare(request);
    const checking = Promise.allSettled([this.anticipated.checked]);
    await Promise.allSettled([this.anticipated.staged]);
    // Loading Nest blocks the event loop, so a check that had not started by then would wait for all of it.
    await Promise.race([checking, nextSpawn()]);
  }

  /** Throws `ProgramError` for the user's mistakes. Unless `use` keeps the bundle, no file is left. */
  async withChecked<Result>(request: Request, use: (checked: CheckedProgram) => Promise<Result>): Promise<Result> {
    const { anticipated } = this;
    this.anticipated = undefined;
    const { checked, bundlePath } =
      anticipated && isDeepStrictEqual(request, anticipated.request) ? anticipated : this.prepare(request);
    try {
      return await use(await checked);
    } finally {
      await rm(bundlePath, { force: true });
    }
  }

  /** Lets the check of a request that never came run out, so that its process does not outlive this one. */
  async settle(): Promise<void> {
    await Promise.race([Promise.allSettled([this.anticipated?.checked]), sleep(SETTLE_PATIENCE_MS)]);
  }

  private prepare(request: Request): Preparation {
    const { program, cwd, env, args, argText } = request;
    const bundlePath = join(this.directory.stagingPath, `${randomUUID()}.mjs`);
    const staged = this.stage(request, bundlePath);
    const checked = staged.then(async ({ bundle, warnings }): Promise<CheckedProgram> => {
      const [resolved] = await Promise.all([checkProgram({ bundlePath, cwd, env, args, argText }), sync(bundlePath)]);
      return {
        code: { program, bundle, args: resolved.args, overrides: JSON.stringify(resolved.overrides) },
        warnings,
        keepFor: (job): Promise<void> => this.keep(bundlePath, this.directory.jobPath(job), bundle),
      };
    });
    return { request, bundlePath, staged, checked };
  }

  private async stage(
    { program, storedBundle }: Request,
    path: string,
  ): Promise<{ bundle: string; warnings: string[] }> {
    const { code, warnings } =
      storedBundle === undefined ? await this.bundle(program) : { code: await readFile(storedBundle), warnings: [] };
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(path, code, { mode: 0o600 });
    return { bundle: `${createHash('sha256').update(code).digest('hex').slice(0, 32)}.mjs`, warnings };
  }

  private async bundle(program: string): Promise<{ code: string; warnings: string[] }> {
    const esbuild = await import('esbuild');
    this.bundling++;
    try {
      return await bundleProgram(program);
    } finally {
      // Its service process would otherwise idle beside every job, and outlive this one for a moment.
      if (--this.bundling === 0) await esbuild.stop();
    }
  }

  private async keep(stagedPath: string, jobPath: string, name: string): Promise<void> {
    await mkdir(jobPath, { recursive: true, mode: 0o700 });
    await rename(stagedPath, join(jobPath, name));
    await Promise.all([jobPath, dirname(jobPath), dirname(dirname(jobPath))].map(sync));
  }
}
