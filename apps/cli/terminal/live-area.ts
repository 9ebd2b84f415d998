import truncate from 'cli-truncate';
import stringWidth from 'string-width';
import { stderr } from './streams.ts';

/** Lines at the foot of the terminal that are redrawn in place, while other text scrolls by above them. */
export class LiveArea {
  private lines: readonly string[] = [];
  private drawnWidths: number[] = [];

  show(lines: readonly string[]): void {
    this.lines = lines;
    this.printAbove([]);
  }

  printAbove(lines: readonly string[]): void {
    const erasure = this.takeErasure();
    // One column stays free, because terminals differ on what a full line does.
    const drawn = this.lines.map((line): string => truncate(line, stderr.columns - 1));
    this.drawnWidths = drawn.map((line): number => stringWidth(line));
    void stderr.write(erasure + [...lines, ...drawn].map((line): string => `${line}\n`).join(''));
  }

  /** Makes way for text that reaches the terminal by another stream. */
  aside<Result>(write: () => Result): Result {
    void stderr.write(this.takeErasure());
    const result = write();
    this.printAbove([]);
    return result;
  }

  private takeErasure(): string {
    // The window may have become narrower, and wrapped what was drawn.
    const rows = this.drawnWidths.reduce((sum, width) => sum + Math.max(1, Math.ceil(width / stderr.columns)), 0);
    this.drawnWidths = [];
    return rows === 0 ? '' : `\r\x1b[${rows}A\x1b[J`;
  }
}
