import type { LogBatch } from '#libs/database';

/** Past this much unwritten text, ranks print faster than the disk takes it. */
const LARGEST_BACKLOG_BYTES = 128 * 2 ** 20;
/** A wave's commit may have to wait for one such write. */
const LARGEST_WRITE_BYTES = 2 ** 20;
/** What holding one more line costs, besides its characters. */
const LINE_OVERHEAD_BYTES = 32;

function weigh({ lines }: LogBatch): number {
  return lines.reduce((bytes, line): number => bytes + line.length + LINE_OVERHEAD_BYTES, 0);
}

/** Holds a job's log lines while earlier ones are being written, within bounds. */
export class LogBuffer {
  private readonly batches: LogBatch[] = [];
  private backlogBytes = 0;
  /** The notice at the end of the backlog, while lines are being dropped. */
  private gap: { count: number; readonly lines: string[] } | undefined;
  private writing = false;

  /** `write` never rejects. It is `urgent` when more is waiting. */
  constructor(private readonly write: (batches: LogBatch[], urgent: boolean) => Promise<unknown>) {}

  add(batch: LogBatch): void {
    if (this.backlogBytes >= LARGEST_BACKLOG_BYTES) return this.drop(batch);
    this.gap = undefined;
    this.batches.push(batch);
    this.backlogBytes += weigh(batch);
    if (!this.writing) void this.writeAll();
  }

  /** Hands over all that is held, without waiting for the write that is under way. */
  flush(): void {
    while (this.batches.length > 0) void this.writeSome();
  }

  private drop(batch: LogBatch): void {
    if (!this.gap) {
      this.gap = { count: 0, lines: [] };
      this.batches.push({ ...batch, stream: 'stderr', lines: this.gap.lines });
    }
    this.gap.count += batch.lines.length;
    this.gap.lines[0] = `(${this.gap.count} log lines were dropped: the ranks print faster than they can be stored)`;
  }

  private async writeAll(): Promise<void> {
    this.writing = true;
    while (this.batches.length > 0) await this.writeSome();
    this.writing = false;
  }

  private writeSome(): Promise<unknown> {
    let bytes = 0;
    const last = this.batches.findIndex((batch): boolean => (bytes += weigh(batch)) >= LARGEST_WRITE_BYTES);
    const taken = this.batches.splice(0, last < 0 ? Infinity : last + 1);
    const urgent = this.batches.length > 0;
    this.backlogBytes = urgent ? this.backlogBytes - bytes : 0;
    return this.write(taken, urgent);
  }
}
