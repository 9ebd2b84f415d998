// Splits one line of a table into cells, and reads ids and weights from them.
import { BadLine, quote } from './lines.ts';

/** An id is a number while that is exact, and its digits from 2^53 on. */
export type Id = number | string;

/** Most lines are plain numbers. Those become cells without ever being cut into strings. */
export type Cell = number | string;

const [TAB, SPACE, COMMA, POINT, ZERO, SEMICOLON] = Buffer.from('\t ,.0;');
const EXACT_DIGITS = 15;
const QUOTED = /"[^"]*"/g;

/**
 * The fast path: short decimal numbers with one kind of separator, which it writes over `cells`.
 * It gives how many there are, or 0 for any other line. Only a third cell may have a fraction, as ids have none.
 */
export function scanPlainCells(text: string, cells: Cell[]): number {
  for (let at = 0, count = 0, separator = 0; ; at++) {
    let value = 0;
    let digits = 0;
    let scale = 0;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code >= ZERO && code <= ZERO + 9) {
        value = value * 10 + (code - ZERO);
        digits++;
        scale *= 10;
      } else if (code === POINT && scale === 0 && count === 2) scale = 1;
      else break;
    }
    if (digits === 0 || digits > EXACT_DIGITS) return 0;
    // As an id, 12.000 is for `toId` to refuse.
    if (scale === 1000 && value % scale === 0) return 0;
    cells[count++] = scale === 0 ? value : value / scale;
    if (at === text.length) return count;
    separator ||= text.charCodeAt(at);
    if (text.charCodeAt(at) !== separator) return 0;
    if (separator !== SPACE && separator !== TAB && separator !== COMMA && separator !== SEMICOLON) return 0;
  }
}

/**
 * Any line's cells, without quotes, padding, a comment or empty cells at the end.
 * In a `tabbed` table each tab ends a cell, which may be empty or hold spaces. Elsewhere tabs are padding.
 */
export function splitCells(text: string, tabbed: boolean): string[] {
  if (text.startsWith('%%MatrixMarket')) {
    throw new BadLine('this is a Matrix Market file. Remove this line and the line of sizes, which is not an edge.');
  }
  if (/^\s*(%|"?#|sep=.$)/.test(text)) return [];
  // Separators and comments are sought in a copy whose quoted parts are blanked out.
  const masked = text.replace(QUOTED, (quoted) => '_'.repeat(quoted.length)).split(/\s#/)[0];
  const separator = (tabbed ? ['\t', ';', ','] : [';', ',']).find((mark) => masked.includes(mark)) ?? /\s/;
  const cells: string[] = [];
  let at = 0;
  for (const { length } of masked.split(separator)) {
    const cell = text.slice(at, at + length).trim();
    if (cell !== '' || typeof separator === 'string') cells.push(cell.replace(/^"(.*)"$/, '$1'));
    at += length + 1;
  }
  while (cells.at(-1) === '') cells.pop();
  return cells;
}

export function toId(cell: Cell = ''): Id {
  if (typeof cell === 'number' && Number.isInteger(cell)) return cell;
  // Data frames write 12 as 12.0. But 12.000 may be twelve thousand, and 1.2E+17 has lost digits.
  const digits = /^(\d+)(\.0)?$/.exec(String(cell))?.[1];
  if (digits === undefined) {
    throw new BadLine(`${quote(String(cell))} is not a vertex id. Ids are whole numbers from 0, in plain digits.`);
  }
  return Number.isSafeInteger(Number(digits)) ? Number(digits) : String(BigInt(digits));
}

export function toWeight(cell: Cell = ''): number {
  if (typeof cell === 'number') return cell;
  if (/^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(cell) && Number.isFinite(Number(cell))) return Number(cell);
  throw new BadLine(`${quote(cell)} is not a weight. Write a finite number with a decimal point, such as 1234.5.`);
}
