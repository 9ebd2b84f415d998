import type { OutputBatch, RestoreSearch, WaveCommit, WaveRecord } from '#libs/coordinator';

export interface StoredWave {
  readonly record: WaveRecord;
  readonly branch: Branch;
  commit?: WaveCommit;
  damage?: string;
}

interface Branch {
  readonly base: number | null;
  /** By rank, the released values. */
  readonly output: string[][];
}

/** What the control plane's database remembers of a job. */
export class Ledger {
  readonly waves = new Map<number, StoredWave>();
  head: number | null = null;
  private branch: Branch;

  constructor(size: number) {
    this.branch = { base: null, output: Array.from({ length: size }, () => []) };
  }

  get output(): readonly (readonly string[])[] {
    return this.branch.output;
  }

  record(record: WaveRecord): void {
    this.waves.set(record.wave, { record, branch: this.branch });
  }

  commit(commit: WaveCommit): void {
    this.waves.get(commit.wave)!.commit = commit;
    this.head = commit.wave;
    this.release(commit.output);
  }

  release(batches: readonly OutputBatch[]): void {
    for (const { rank, firstIndex, values } of batches) {
      const output = this.branch.output[rank];
      if (firstIndex !== output.length) {
        throw new Error(
          `Rank ${rank} released output from index ${firstIndex}, with ${output.length} values before it.`,
        );
      }
      for (const value of values) output.push(value);
    }
  }

  startBranch({ record, branch, commit }: StoredWave): void {
    const output = branch.output.map((values, rank) => values.slice(0, commit!.ranks[rank].outputCount));
    this.branch = { base: record.wave, output };
    this.head = record.wave;
  }

  findRestorePoint(): RestoreSearch {
    if (this.head === null) return 'start';
    for (let wave: number | null = this.head; wave !== null;) {
      const { record, commit, damage }: StoredWave = this.waves.get(wave)!;
      if (damage === undefined) {
        const { work, ranks } = commit!;
        const releasedSince = this.branch.output.map((values, rank) => values.slice(ranks[rank].outputCount));
        return { wave, work, ranks, releasedSince };
      }
      wave = wave === this.branch.base ? null : record.parent;
    }
    return 'none';
  }
}
