import { createHash, randomUUID } from 'node:crypto';
import { mkdir, open, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { bundleProgram, checkProgram } from '#libs/bundler';
import type { BranchCode } from '#libs/database';
import { DataDirectory } from '../storage/data-directory.ts';

export interface ProgramRequest {
  /** An absolute path. */
  readonly program: string;
  /** The path of a stored bundle to use in place of the program's source. */
  readonly storedBundle?: string;
  readonly cwd: string;
  readonly env: Record<string, string>;
  readonly args: Record<string, unknown>;
  readonly argText: Record<string, string>;
}

export interface CheckedProgram {
  readonly code: BranchCode;
  readonly warnings: string[];
  /** Makes the bundle a durable part of a job. */
  keepFor(job: string): Promise<void>;
}

async function sync(path: string): Promise<void> {
  const file = await open(path);
  await file.sync().finally((): Promise<void> => file.close());
}

/** Bundles and checks users' programs. */
@Injectable()
export class Programs {
  private bundling = 0;

  constructor(private readonly directory: DataDirectory) {}

  /** Throws `ProgramError` for the user's mistakes. Unless `use` keeps the bundle, no file is left. */
  async withChecked<Result>(
    request: ProgramRequest,
    use: (checked: CheckedProgram) => Promise<Result>,
  ): Promise<Result> {
    const { program, storedBundle, ...check } = request;
    const { code: text, warnings } =
      storedBundle === undefined ? await this.bundle(program) : { code: await readFile(storedBundle), warnings: [] };
    const bundle = `${createHash('sha256').update(text).digest('hex').slice(0, 32)}.mjs`;
    const bundlePath = join(this.directory.stagingPath, `${randomUUID()}.mjs`);
    try {
      await mkdir(this.directory.stagingPath, { recursive: true, mode: 0o700 });
      await writeFile(bundlePath, text, { mode: 0o600 });
      const [{ args, overrides }] = await Promise.all([checkProgram({ ...check, bundlePath }), sync(bundlePath)]);
      return await use({
        code: { program, bundle, args, overrides: JSON.stringify(overrides) },
        warnings,
        keepFor: (job): Promise<void> => this.keep(bundlePath, this.directory.jobPath(job), bundle),
      });
    } finally {
      await rm(bundlePath, { force: true });
    }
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
