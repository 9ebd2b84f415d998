import { ConflictException, Injectable, NotFoundException } from '@nestjs/common';
import type {
  Message,
  MessagesQuery,
  Page,
  Timeline,
  TimelineQuery,
  Wave,
  WaveDetail,
  WavesQuery,
} from '#libs/contracts';
import { Database } from '#libs/database';
import { EventLog } from '../events/event-log.ts';
import { JobQueries, refuseStatus } from '../jobs/job-queries.ts';
import { Runs } from '../runs/runs.ts';
import { whoIsAwaited } from './awaited.ts';
import { whyNotCommitted } from './restorable.ts';
import { Retention } from './retention.ts';

@Injectable()
export class Waves {
  constructor(
    private readonly database: Database,
    private readonly events: EventLog,
    private readonly jobs: JobQueries,
    private readonly retention: Retention,
    private readonly runs: Runs,
  ) {}

  list(reference: string, query: WavesQuery): Page<Wave> {
    return this.database.waves.list(this.jobs.find(reference).id, query);
  }

  timeline(reference: string, query: TimelineQuery): Timeline {
    return this.database.waves.timeline(this.jobs.find(reference).id, query);
  }

  find(job: string, wave: number): Wave {
    const found = this.database.waves.find(job, wave);
    if (found) return found;
    const last = this.database.waves.lastNumber(job);
    throw new NotFoundException(
      `Job ${job} has no wave ${wave}. ${last ? `Its last is ${last}.` : 'It has none yet.'}`,
    );
  }

  detail(reference: string, wave: number): WaveDetail {
    const { id } = this.jobs.find(reference);
    const found = this.find(id, wave);
    const ranks = this.database.waves.warnStates(id, wave);
    return { ...found, ranks, waitingFor: found.status === 'running' ? whoIsAwaited(ranks) : null };
  }

  messages(reference: string, wave: number, query: MessagesQuery): Page<Message> {
    const { id } = this.jobs.find(reference);
    return this.database.waves.messages(id, this.find(id, wave).wave, query);
  }

  take(reference: string): Promise<WaveDetail> {
    const { id } = this.jobs.find(reference);
    return this.runs.change(id, async (run): Promise<WaveDetail> => {
      if (!run) refuseStatus(this.jobs.find(id), 'it takes no waves');
      const wave = run.takeWave();
      if (typeof wave === 'string') throw new ConflictException(wave);
      await this.database.write('flush', null);
      if (this.database.waves.find(id, wave)) return this.detail(id, wave);
      throw new Error(`Wave ${wave} could not be written to the database. Check that its disk has room.`);
    });
  }

  pin(reference: string, wave: number, pinned: boolean): Promise<WaveDetail> {
    const { id } = this.jobs.find(reference);
    return this.runs.change(id, async (run): Promise<WaveDetail> => {
      const changed = await this.database.write('pinWave', { job: id, wave, pinned });
      const found = this.find(id, wave);
      if (!changed) throw new ConflictException(whyNotCommitted(found));
      this.events.publish({ type: 'wave', job: id, wave, status: found.status });
      // A live job tidies after its next wave.
      if (!pinned && !run) await this.retention.tidy(this.jobs.find(id));
      return this.detail(id, wave);
    });
  }
}
