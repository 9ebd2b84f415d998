import { Injectable } from '@nestjs/common';
import type { RestartPlan, Wave } from '#libs/contracts';
import { type BranchCode, Database } from '#libs/database';
import { JobQueries } from '../jobs/job-queries.ts';
import { isLive } from '../jobs/standing.ts';
import { PLATFORM, whyNotCommitted, whyNotReplayable } from './restorable.ts';
import { Waves } from './waves.ts';

/** Says what going back to a wave would mean, before anyone does it. */
@Injectable()
export class RestartPlanner {
  constructor(
    private readonly database: Database,
    private readonly jobs: JobQueries,
    private readonly waves: Waves,
  ) {}

  plan(reference: string, number: number): RestartPlan {
    const { jobs, waves, output } = this.database;
    const { id, branch, status, step, workedMs } = this.jobs.get(reference);
    const wave = this.waves.find(id, number);
    const refusal = whyNotCommitted(wave);
    if (refusal !== undefined) return { wave: number, refusal, effect: null };
    const target = waves.position(id, number);
    const ancestor = waves.commonAncestor(id, branch, wave);
    return {
      wave: number,
      refusal: this.whyNotReplayable(id, wave, jobs.code(id, branch)) ?? null,
      effect: {
        branch: branch + 1,
        step: wave.step!,
        exact: wave.exact!,
        inLine: ancestor === number,
        stopsRun: isLive(status),
        dropsResult: status === 'succeeded',
        redoSteps: Math.max(0, (step ?? 0) - wave.step!),
        redoMs: Math.max(0, workedMs - target.workedMs),
        laterWaves: waves.kept(id, branch).filter((kept): boolean => kept.inLine && kept.wave > ancestor).length,
        keptOutput: target.outputCount,
        droppedOutput: output.count(id, branch) - waves.position(id, ancestor).outputCount,
      },
    };
  }

  whyNotReplayable(job: string, wave: Wave, code: BranchCode): string | undefined {
    const { jobs, waves } = this.database;
    const then = { ...jobs.code(job, wave.branch), platform: waves.platform(job, wave.wave) };
    return whyNotReplayable(wave, then, { ...code, platform: PLATFORM });
  }
}
