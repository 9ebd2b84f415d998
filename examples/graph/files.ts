// Reads edge lists and vertex lists: finds the columns, and checks every row against them.
import { scanPlainCells, splitCells, toId, toWeight, type Cell, type Id } from './cells.ts';
import { BadLine, quote, readLines } from './lines.ts';

// Column names, in lower case and with only their letters and digits.
const SOURCE = /^((source|src|from|start|origin|tail)(node|vertex)?(id)?|u|[a-z]{2,}1(id)?|v1)$/;
const TARGET = /^((target|tgt|dst|dest|destination|to|end|head)(node|vertex)?(id)?|v|[a-z]{2,}2(id)?|v2)$/;
const WEIGHT = /^((edge)?(weight|cost|distance|length)s?|dist|value|w)$/;
const VERTEX = /^((vertex|vertices|nodes?|v)(id)?|ids?)$/;

type RowReader = (cells: readonly Cell[]) => void;

/** What the first row says about the table: its names if it is a header, or else only its width. */
interface FirstRow {
  text: string;
  width: number;
  names?: string[];
}

/** `begin` is shown the first row, and returns the reader of the data rows. Gives the file's digest. */
async function readTable(path: string, begin: (first: FirstRow) => RowReader): Promise<string> {
  const plain: Cell[] = [];
  let table: { read: RowReader; width: number; named: boolean } | undefined;
  let tabbed = false;
  return readLines(path, (text) => {
    let cells = plain;
    let width = scanPlainCells(text, plain);
    if (width === 0 || width !== table?.width) {
      // A header with tabs between its names may have spaces in them, and so may the cells below.
      if (!table) tabbed = /^\W*\p{L}[^;,]*\t[^;,]*$/u.test(text.slice(0, 1000)) && !text.includes('\t\t');
      cells = splitCells(text, tabbed);
      width = cells.length;
      if (width === 0) return;
    }
    if (!table) {
      const named = cells.every((cell) => !/^\W*\d/.test(String(cell)));
      const names = cells.map((cell) =>
        String(cell)
          .toLowerCase()
          .replace(/[^\p{L}\d]/gu, ''),
      );
      table = { read: begin({ text, width, names: named ? names : undefined }), width, named };
      if (named) return;
    }
    if (table.named ? width > table.width : width !== table.width) {
      const advice = table.named ? ' If that row is a title, put # before it.' : '';
      throw new BadLine(`${quote(text)} has ${width} column(s), but the first row has ${table.width}.${advice}`);
    }
    table.read(cells);
  });
}

/** The column with such a name, or -1. */
function findColumn({ text, names = [] }: FirstRow, pattern: RegExp): number {
  const column = names.findIndex((name) => pattern.test(name));
  if (column === names.findLastIndex((name) => pattern.test(name))) return column;
  throw new BadLine(`two columns of the header ${quote(text)} could mean the same. Rename one.`);
}

function edgeColumns(first: FirstRow, weighted: boolean, warn: (note: string) => void): number[] {
  const { text, width, names } = first;
  const advice = 'Start with a header such as "source,target,weight", and put # before any title.';
  if (!names) {
    if (width === 2 || width === 3) return [0, 1, width === 3 ? 2 : -1];
    throw new BadLine(`${quote(text)} is not a source, a target and an optional weight. ${advice}`);
  }
  const [source, target, weight] = [SOURCE, TARGET, WEIGHT].map((pattern) => findColumn(first, pattern));
  if (weighted && weight < 0 && width > 2) {
    throw new BadLine(`${quote(text)} does not say which column is the weight. ${advice}`);
  }
  if (source >= 0 && target >= 0) return [source, target, weight];
  const twoOthers = weight < 0 ? width === 2 : width === 3 && weight === 2;
  if (!twoOthers || source === 1 || target === 0 || !names.slice(0, 2).every((name) => /^\p{L}+$/u.test(name))) {
    throw new BadLine(`${quote(text)} is neither an edge nor a header that names a source and a target. ${advice}`);
  }
  warn(`${quote(text)} is taken as a header, with the source first and the target second.`);
  return [0, 1, weight];
}

/** Edges without a weight column weigh 1. `weighted` says that the weights will be used. */
export function readEdges(
  path: string,
  { weighted, warn }: { weighted: boolean; warn: (note: string) => void },
  onEdge: (source: Id, target: Id, weight: number) => void,
): Promise<string> {
  return readTable(path, (first) => {
    const [source, target, weight] = edgeColumns(first, weighted, (note) => warn(`${path}: ${note}`));
    return (cells) => {
      const absent = weight < 0 || (!weighted && (cells[weight] ?? '') === '');
      onEdge(toId(cells[source]), toId(cells[target]), absent ? 1 : toWeight(cells[weight]));
    };
  });
}

export function readVertices(path: string, onVertex: (id: Id) => void): Promise<string> {
  return readTable(path, (first) => {
    const column = first.names || first.width > 1 ? findColumn(first, VERTEX) : 0;
    if (column >= 0) return (cells) => onVertex(toId(cells[column]));
    throw new BadLine(
      `${quote(first.text)} is neither one vertex id nor a header with a column named "id". Put # before any title.`,
    );
  });
}
