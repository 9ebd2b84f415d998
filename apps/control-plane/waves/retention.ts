import { Injectable } from '@nestjs/common';
import { ChunkStore } from '#libs/chunks';
import { Database, type JobRecord, type KeptWave } from '#libs/database';
import { EventLog } from '../events/event-log.ts';
import { logFailure } from '../log.ts';
import { DataDirectory } from '../storage/data-directory.ts';

/** Which of a job's committed waves, given newest first, are no longer needed. */
export function chooseExpired(waves: readonly KeptWave[], keep: number): number[] {
  const line = waves.filter(({ inLine }): boolean => inLine);
  const tips = new Map(waves.toReversed().map((wave): [number, KeptWave] => [wave.branch, wave]));
  const needed = new Set([...line.slice(0, keep), line.find(({ exact }): boolean => exact), ...tips.values()]);
  return waves.filter((wave): boolean => !wave.pinned && !needed.has(wave)).map(({ wave }): number => wave);
}

@Injectable()
export class Retention {
  private readonly held = new Map<string, number>();

  constructor(
    private readonly database: Database,
    private readonly directory: DataDirectory,
    private readonly events: EventLog,
  ) {}

  /** Keeps a wave while `task` runs. If the task finds it committed, it stays so. */
  async holding<Result>(job: string, wave: number, task: () => Promise<Result>): Promise<Result> {
    this.held.set(job, wave);
    try {
      // Its expiry may already be on the way.
      await this.database.write('flush', null);
      return await task();
    } finally {
      this.held.delete(job);
    }
  }

  /** Expires waves and removes unused chunks. No wave of the job may be open. Never rejects. */
  async tidy({ id: job, branch, keep }: JobRecord): Promise<void> {
    const complain = (error: Error): void => logFailure('job not tidied', error.message, { job });
    // The sweep goes ahead even on a full disk: it is what makes room.
    await this.expire(job, branch, keep).catch(complain);
    await this.sweep(job).catch(complain);
  }

  private async expire(job: string, branch: number, keep: number): Promise<void> {
    const unneeded = chooseExpired(this.database.waves.kept(job, branch), keep);
    const waves = unneeded.filter((wave): boolean => wave !== this.held.get(job));
    if (waves.length === 0) return;
    for (const wave of await this.database.write('expireWaves', { job, waves })) {
      this.events.publish({ type: 'wave', job, wave, status: 'expired' });
    }
  }

  private async sweep(job: string): Promise<void> {
    await new ChunkStore(this.directory.chunksPath(job)).sweep(this.database.waves.chunksInUse(job));
  }
}
