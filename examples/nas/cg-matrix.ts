import { NasRandom } from './random.ts';

const CONDITION = 0.1;

/** Compressed sparse rows. */
export interface Matrix {
  rowStarts: Int32Array;
  columns: Int32Array;
  values: Float64Array;
}

/** `count` random values at distinct random places, and then 0.5 at `index`. */
function sparseVector(random: NasRandom, order: number, count: number, index: number): Map<number, number> {
  const range = 2 ** Math.ceil(Math.log2(order));
  const vector = new Map<number, number>();
  while (vector.size < count) {
    const value = random.next();
    const place = Math.floor(range * random.next());
    if (place < order && !vector.has(place)) vector.set(place, value);
  }
  return vector.set(index, 0.5);
}

/** Rows `first` to `end` of the benchmark's matrix: a weighted sum of sparse vectors' outer products, shifted. */
export function makeMatrix(
  problem: { order: number; nonzeros: number; shift: number },
  first: number,
  end: number,
): Matrix {
  const { order, nonzeros, shift } = problem;
  const random = new NasRandom(314159265).skip(1);
  const rows = Array.from({ length: end - first }, (_, row) => new Map([[first + row, CONDITION - shift]]));
  for (let index = 0, weight = 1; index < order; index++, weight *= CONDITION ** (1 / order)) {
    const vector = sparseVector(random, order, nonzeros, index);
    for (const [place, scale] of vector) {
      if (place < first || place >= end) continue;
      const row = rows[place - first];
      for (const [column, value] of vector) row.set(column, (row.get(column) ?? 0) + weight * scale * value);
    }
  }

  const rowStarts = new Int32Array(rows.length + 1);
  rows.forEach((row, index) => (rowStarts[index + 1] = rowStarts[index] + row.size));
  const columns = new Int32Array(rowStarts[rows.length]);
  const values = new Float64Array(columns.length);
  rows.forEach((row, index) => {
    const sorted = Int32Array.from(row.keys()).sort();
    columns.set(sorted, rowStarts[index]);
    sorted.forEach((column, at) => (values[rowStarts[index] + at] = row.get(column)!));
  });
  return { rowStarts, columns, values };
}

export function multiply({ rowStarts, columns, values }: Matrix, vector: Float64Array): Float64Array {
  const product = new Float64Array(rowStarts.length - 1);
  for (let row = 0; row < product.length; row++) {
    let sum = 0;
    for (let at = rowStarts[row], end = rowStarts[row + 1]; at < end; at++) sum += values[at] * vector[columns[at]];
    product[row] = sum;
  }
  return product;
}
