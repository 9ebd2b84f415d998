import type { LogBatch } from '#libs/database';

const LONGEST_LINE = 8192;
/** Past this many unwritten lines, ranks print faster than the disk takes it. */
const LARGEST_BACKLOG = 100_000;

function shorten(line: string): string {
  if (line.length <= LONGEST_LINE) return line;
  return `${line.slice(0, LONGEST_LINE)}… (${line.length - LONGEST_LINE} more characters)`;
}

/** Holds a job's log lines while earlier ones are being written, within bounds. */
export class LogBuffer {
  private batches: LogBatch[] = [];
  private lineCount = 0;
  private droppedCount = 0;
  private writing: Promise<void> | undefined;

  /** `write` never rejects. */
  constructor(private readonly write: (batches: LogBatch[]) => Promise<unknown>) {}

  add(batch: LogBatch): void {
    if (this.lineCount >= LARGEST_BACKLOG) {
      this.droppedCount += batch.lines.length;
      return;
    }
    this.batches.push({ ...batch, lines: batch.lines.map(shorten) });
    this.lineCount += batch.lines.length;
    this.writing ??= this.writeAll();
  }

  /** Hands over what is held, without waiting for the write that is under way. */
  flush(): Promise<unknown> {
    const { batches, droppedCount } = this;
    this.batches = [];
    this.lineCount = this.droppedCount = 0;
    if (batches.length === 0) return Promise.resolve();
    if (droppedCount > 0) {
      const notice = `(${droppedCount} log lines were dropped: the ranks print faster than they can be stored)`;
      batches.push({ ...batches.at(-1)!, stream: 'stderr', lines: [notice] });
    }
    return this.write(batches);
  }

  private async writeAll(): Promise<void> {
    while (this.batches.length > 0) await this.flush();
    this.writing = undefined;
  }
}
