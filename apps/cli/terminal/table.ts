import truncate from 'cli-truncate';
import stringWidth from 'string-width';
import { stdout } from './streams.ts';

const GAP = '  ';
const NARROWEST_TEXT = 12;

export interface Column<Row> {
  readonly title: string;
  readonly cell: (row: Row) => string;
  /** `number` aligns right. `text` is shortened to fit the window. */
  readonly kind?: 'number' | 'text';
  /** Left out of a window that is too narrow, the last such column first. */
  readonly optional?: true;
}

interface Laid<Row> {
  readonly column: Column<Row>;
  readonly cells: string[];
  width: number;
}

function fit<Row>(laid: Laid<Row>[], windowWidth: number): void {
  const excess = (widthOf: (each: Laid<Row>) => number): number =>
    laid.reduce((sum, each): number => sum + widthOf(each) + GAP.length, -GAP.length) - windowWidth;
  const narrowest = ({ column, width }: Laid<Row>): number =>
    column.kind === 'text' ? Math.min(width, NARROWEST_TEXT) : width;
  while (excess(narrowest) > 0) {
    const index = laid.findLastIndex(({ column }): boolean => column.optional === true);
    if (index < 0) break;
    laid.splice(index, 1);
  }
  for (const each of laid) {
    each.width = Math.max(
      narrowest(each),
      each.width -
        Math.max(
          0,
          excess(({ width }): number => width),
        ),
    );
  }
}

/** Lines for stdout. A column with nothing in it is left out. */
export function table<Row>(rows: readonly Row[], columns: readonly Column<Row>[], width = stdout.columns): string[] {
  const laid = columns
    .map((column): Laid<Row> => {
      const cells = [stdout.colors.dim(column.title), ...rows.map(column.cell)];
      return { column, cells, width: cells.reduce((most, cell): number => Math.max(most, stringWidth(cell)), 0) };
    })
    .filter(({ cells }): boolean => cells.slice(1).some((cell): boolean => cell !== ''));
  fit(laid, width);
  return Array.from({ length: rows.length + 1 }, (_, line): string => {
    const cells = laid.map(({ column, cells, width }): string => {
      const cell = column.kind === 'text' ? truncate(cells[line], width) : cells[line];
      const padding = ' '.repeat(Math.max(0, width - stringWidth(cell)));
      return column.kind === 'number' ? padding + cell : cell + padding;
    });
    return cells.join(GAP).trimEnd();
  });
}
