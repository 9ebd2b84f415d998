import type { OutputBatch, RestorePoint } from './types.ts';

const UNRELEASED_LIMIT_MIB = 1024;
const CROWDED_MIB = 64;
/** What holding one more string costs, besides its characters. */
const VALUE_OVERHEAD_BYTES = 32;

interface RankOutput {
  /** How many of the rank's values have been released on this branch. */
  released: number;
  /** Released after the restored wave, so the rank must emit them again. */
  readonly repeats: readonly string[];
  repeated: number;
  pending: string[];
}

function weigh(values: readonly string[]): number {
  return values.reduce((bytes, value) => bytes + value.length + VALUE_OVERHEAD_BYTES, 0);
}

function excerpt(json: string): string {
  return json.length > 120 ? `${json.slice(0, 120)}…` : json;
}

/** Rule 10: one attempt's output, held until a wave covers it. */
export class OutputLedger {
  private readonly ranks: RankOutput[];
  private pendingBytes = 0;

  constructor(
    size: number,
    private readonly from: RestorePoint | null,
  ) {
    this.ranks = Array.from({ length: size }, (_, rank) => {
      const repeats = from?.releasedSince[rank] ?? [];
      return { released: (from?.ranks[rank].outputCount ?? 0) + repeats.length, repeats, repeated: 0, pending: [] };
    });
  }

  /** True when so much is waiting that a wave should release it now. */
  get crowded(): boolean {
    return this.pendingBytes > CROWDED_MIB * 2 ** 20;
  }

  /** Gives the reason when the job cannot go on. */
  add(rank: number, values: readonly string[]): string | undefined {
    const output = this.ranks[rank];
    const repeatCount = Math.min(values.length, output.repeats.length - output.repeated);
    for (const value of values.slice(0, repeatCount)) {
      if (value !== output.repeats[output.repeated]) return this.contradiction(rank, `emitted ${excerpt(value)}`);
      output.repeated++;
    }
    const fresh = values.slice(repeatCount);
    for (const value of fresh) output.pending.push(value);
    this.pendingBytes += weigh(fresh);
    if (this.pendingBytes <= UNRELEASED_LIMIT_MIB * 2 ** 20) return undefined;
    return (
      `More than ${UNRELEASED_LIMIT_MIB} MiB of output is waiting for a wave to release it. ` +
      'Take waves more often (--every), or emit less.'
    );
  }

  /** At the job's end: released output that this attempt never repeated. */
  shortfall(): string | undefined {
    const rank = this.ranks.findIndex(({ repeats, repeated }) => repeated < repeats.length);
    return rank < 0 ? undefined : this.contradiction(rank, 'ended');
  }

  /** The unreleased values below each rank's count, or all of them. */
  upTo(counts?: readonly number[]): OutputBatch[] {
    return this.ranks
      .map(({ released, pending }, rank) => {
        const values = pending.slice(0, counts && Math.max(0, counts[rank] - released));
        return { rank, firstIndex: released, values };
      })
      .filter(({ values }) => values.length > 0);
  }

  release(batches: readonly OutputBatch[]): void {
    for (const { rank, values } of batches) {
      const output = this.ranks[rank];
      output.released += values.length;
      output.pending = output.pending.slice(values.length);
      this.pendingBytes -= weigh(values);
    }
  }

  private contradiction(rank: number, what: string): string {
    const { repeats, repeated } = this.ranks[rank];
    const { wave } = this.from!;
    return (
      `After falling back to wave ${wave}, rank ${rank} ${what} where it had already released ` +
      `${excerpt(repeats[repeated])}. Restart from wave ${wave} to go on with a new branch of output.`
    );
  }
}
