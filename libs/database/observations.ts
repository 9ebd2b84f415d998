import type { Pulse, Rank, Sample } from '#libs/contracts';
import type { Sql } from './sql.ts';

const RECENT_SAMPLES = 300;
const OLDER_SAMPLES = 500;

/** A job's ranks and their traffic, as they are to be shown once it is no longer live. */
export interface Sighting {
  readonly ranks: readonly Rank[];
  readonly traffic: Float64Array;
}

export class ObservationRepository {
  constructor(private readonly sql: Sql) {}

  /** Oldest first, as JSON text. */
  samples(job: string): string[] {
    return this.sql.column('SELECT sample FROM samples WHERE job = ? ORDER BY serial', job);
  }

  ranks(job: string): Rank[] | undefined {
    const ranks = this.sql.value<string>('SELECT ranks FROM sightings WHERE job = ?', job);
    return ranks === undefined ? undefined : (JSON.parse(ranks) as Rank[]);
  }

  traffic(job: string): Float64Array | undefined {
    const bytes = this.sql.value<Buffer>('SELECT traffic FROM sightings WHERE job = ?', job);
    // Copied, because doubles must be aligned.
    return bytes && new Float64Array(new Uint8Array(bytes).buffer);
  }
}

export const observationWrites = {
  /** The newest samples all stay. Older ones are thinned out evenly, to half whenever they have become too many. */
  addSample(sql: Sql, { job, sample, pulse }: { job: string; sample: Sample; pulse: Pulse }): void {
    const serial = (sql.value<number>('SELECT max(serial) FROM samples WHERE job = ?', job) ?? -1) + 1;
    sql.run('INSERT INTO samples (job, serial, sample) VALUES (?, ?, ?)', job, serial, JSON.stringify(sample));
    sql.run('UPDATE jobs SET pulse = ? WHERE id = ?', JSON.stringify(pulse), job);
    const olderCount = serial + 1 - RECENT_SAMPLES;
    if (olderCount <= OLDER_SAMPLES) return;
    const stride = 2 ** Math.ceil(Math.log2(olderCount / OLDER_SAMPLES));
    sql.run('DELETE FROM samples WHERE job = ? AND serial < ? AND serial % ? != 0', job, olderCount, stride);
  },

  saveSighting(sql: Sql, { job, ranks, traffic }: Sighting & { job: string }): void {
    const bytes = Buffer.from(traffic.buffer, traffic.byteOffset, traffic.byteLength);
    sql.run('REPLACE INTO sightings (job, ranks, traffic) VALUES (?, ?, ?)', job, JSON.stringify(ranks), bytes);
  },
};
