import { randomInt } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { totalmem } from 'node:os';
import { join, parse, resolve } from 'node:path';
import { ConflictException, Injectable } from '@nestjs/common';
import type { Job, StartedJob, ValidJobRequest, ValidRestartRequest, Wave } from '#libs/contracts';
import { type BranchCode, Database, type JobRecord } from '#libs/database';
import { EventLog } from '../events/event-log.ts';
import { InvalidRequest } from '../http/problems.ts';
import { Runs } from '../runs/runs.ts';
import { Sessions } from '../sessions/sessions.ts';
import { DataDirectory } from '../storage/data-directory.ts';
import { RestartPlanner } from '../waves/restart-planner.ts';
import { whyNotCommitted } from '../waves/restorable.ts';
import { Retention } from '../waves/retention.ts';
import { Waves } from '../waves/waves.ts';
import { JobQueries, refuseStatus } from './job-queries.ts';
import { type CheckedProgram, Programs } from './programs.ts';

/** No vowels, so an id spells no word, and nothing that looks like something else. */
const ID_CHARACTERS = 'bcdfghjkmnpqrstvwxz23456789';
const ID_LENGTH = 6;
/** What one more idle daemon takes, apart from the code that all share. */
const DAEMON_BYTES = 40e6;

/** The session of a foreground command, whose end also ends the job's ranks. */
type Owner = string | undefined;

/** Refuses a job whose daemons alone would run the machine out of memory. */
function checkRoomFor(ranks: number): void {
  const most = Math.floor(Math.min(totalmem(), process.constrainedMemory() || Infinity) / DAEMON_BYTES);
  if (ranks <= most) return;
  throw new InvalidRequest([
    { field: 'ranks', message: `must be at most ${most}, which is all that this machine's memory can hold` },
  ]);
}

/** What an operator can do to a job. */
@Injectable()
export class JobControl {
  constructor(
    private readonly database: Database,
    private readonly directory: DataDirectory,
    private readonly events: EventLog,
    private readonly jobs: JobQueries,
    private readonly planner: RestartPlanner,
    private readonly programs: Programs,
    private readonly retention: Retention,
    private readonly runs: Runs,
    private readonly sessions: Sessions,
    private readonly waves: Waves,
  ) {}

  submit(request: ValidJobRequest, owner: Owner): Promise<StartedJob> {
    const { ranks: size, args, argText, env, protocol, transport, every, keep } = request;
    checkRoomFor(size);
    const cwd = resolve(request.cwd ?? '.');
    const program = resolve(cwd, request.program);
    const { name = parse(program).name, seed = randomInt(2 ** 32) } = request;
    return this.programs.withChecked({ program, cwd, env, args, argText }, (checked): Promise<StartedJob> => {
      const id = this.newId();
      const job = { id, name, size, seed, protocol, transport, every, keep, cwd, env, createdAtMs: Date.now() };
      return this.runs.change(id, async (): Promise<StartedJob> => {
        const run = await this.runs.start(id, 'start', async (): Promise<void> => {
          try {
            await checked.keepFor(id);
            await this.database.write('createJob', { job, code: checked.code });
          } catch (error) {
            await this.removeFiles(id);
            throw error;
          }
        });
        this.sessions.tie(run, owner);
        return { ...this.jobs.get(id), warnings: checked.warnings };
      });
    });
  }

  resume(reference: string, owner: Owner): Promise<Job> {
    return this.change(reference, async (job): Promise<Job> => {
      const { id, branch, status } = job;
      if (status !== 'suspended' && status !== 'failed') refuseStatus(job, 'it cannot be resumed');
      const head = this.database.waves.head(id, branch);
      if (head) this.checkReplay(id, this.waves.find(id, head.wave), this.database.jobs.code(id, branch));
      const reopen = (): Promise<void> => this.database.write('reopenJob', { job: id, atMs: Date.now() });
      this.sessions.tie(await this.runs.start(id, 'resume', reopen), owner);
      return this.jobs.get(id);
    });
  }

  restart(reference: string, request: ValidRestartRequest, owner: Owner): Promise<StartedJob> {
    return this.change(reference, (job): Promise<StartedJob> => {
      if (request.ranks !== undefined && request.ranks !== job.size) {
        const message = `must be ${job.size}, as in the wave: a job cannot change its rank count in this version`;
        throw new InvalidRequest([{ field: 'ranks', message }]);
      }
      return this.retention.holding(job.id, request.wave, (): Promise<StartedJob> => {
        this.committedWave(job.id, request.wave);
        return this.withNextCode(job, request, (checked) => this.startBranch(job.id, request.wave, checked, owner));
      });
    });
  }

  suspend(reference: string, now: boolean): Promise<Job> {
    return this.change(reference, async (job): Promise<Job> => {
      const run = this.runs.get(job.id);
      if (!run && job.status !== 'suspended') refuseStatus(job, 'there is nothing to suspend');
      if (now) run?.stop('suspended', 'the job was stopped');
      else run?.suspend();
      return this.jobs.get(job.id);
    });
  }

  cancel(reference: string): Promise<Job> {
    return this.change(reference, async ({ id }): Promise<Job> => {
      this.runs.get(id)?.stop('cancelled', 'the job was cancelled');
      await this.runs.settle(id);
      // The run may have been ending in another way already.
      const job = this.jobs.find(id);
      if (job.status === 'succeeded') refuseStatus(job, 'there is nothing to cancel');
      if (job.status !== 'cancelled') {
        await this.database.write('cancelStoppedJob', { job: id, atMs: Date.now() });
        this.runs.forget(id);
        this.events.publish({ type: 'job', job: id, status: 'cancelled' });
      }
      return this.jobs.get(id);
    });
  }

  delete(reference: string): Promise<void> {
    return this.change(reference, async (job): Promise<void> => {
      if (this.runs.get(job.id)) refuseStatus(job, 'it cannot be deleted. Cancel it first');
      await this.database.write('deleteJob', job.id);
      this.runs.forget(job.id);
      this.events.publish({ type: 'deleted', job: job.id });
      await this.removeFiles(job.id);
    });
  }

  async notePrinted(reference: string, printedOutput: number): Promise<void> {
    await this.database.write('notePrinted', { job: this.jobs.find(reference).id, printedOutput });
  }

  private change<Result>(reference: string, task: (job: JobRecord) => Promise<Result>): Promise<Result> {
    const { id } = this.jobs.find(reference);
    return this.runs.change(id, (): Promise<Result> => task(this.jobs.find(id)));
  }

  private withNextCode(
    { id, branch, cwd, env }: JobRecord,
    { program, args, argText }: ValidRestartRequest,
    use: (checked: CheckedProgram) => Promise<StartedJob>,
  ): Promise<StartedJob> {
    const code = this.database.jobs.code(id, branch);
    if (program === undefined && Object.keys({ ...args, ...argText }).length === 0) {
      return use({ code, warnings: [], keepFor: async (): Promise<void> => {} });
    }
    const source =
      program === undefined
        ? { program: code.program, storedBundle: join(this.directory.jobPath(id), code.bundle) }
        : { program: resolve(cwd, program) };
    const merged = { ...(JSON.parse(code.overrides) as Record<string, unknown>), ...args };
    return this.programs.withChecked({ ...source, cwd, env, args: merged, argText }, use);
  }

  private async startBranch(job: string, wave: number, checked: CheckedProgram, owner: Owner): Promise<StartedJob> {
    const { code, warnings } = checked;
    this.checkReplay(job, this.committedWave(job, wave), code);
    this.runs.refuseIfClosed();
    await checked.keepFor(job);
    const previous = this.runs.get(job);
    const inheritedOwner = previous && this.sessions.ownerOf(previous);
    previous?.stop('suspended', `the job was restarted from wave ${wave}`, true);
    await this.runs.settle(job);
    const run = await this.runs.start(job, 'restart', (): Promise<void> =>
      this.database.write('startBranch', { job, baseWave: wave, code, atMs: Date.now() }),
    );
    this.sessions.tie(run, owner ?? inheritedOwner);
    return { ...this.jobs.get(job), warnings };
  }

  private committedWave(job: string, number: number): Wave {
    const wave = this.waves.find(job, number);
    const refusal = whyNotCommitted(wave);
    if (refusal !== undefined) throw new ConflictException(refusal);
    return wave;
  }

  private checkReplay(job: string, wave: Wave, code: BranchCode): void {
    const refusal = this.planner.whyNotReplayable(job, wave, code);
    if (refusal !== undefined) throw new ConflictException(refusal);
  }

  private newId(): string {
    const id = Array.from({ length: ID_LENGTH }, (): string => ID_CHARACTERS[randomInt(ID_CHARACTERS.length)]).join('');
    return this.database.jobs.find(id) ? this.newId() : id;
  }

  private removeFiles(job: string): Promise<void> {
    return rm(this.directory.jobPath(job), { recursive: true, force: true });
  }
}
