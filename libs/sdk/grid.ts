import type { Peer } from '#libs/comm';

/**
 * How to lay ranks out on a grid.
 * @example const options: GridOptions = { dimensions: [0, 2], periodic: [true, false] };
 */
export interface GridOptions {
  /** The number of dimensions, or the ranks along each. Extents left as 0 are chosen to be as equal as possible. */
  dimensions: number | readonly number[];
  /** Whether edges wrap round: all of them, or by dimension. They do not by default. */
  periodic?: boolean | readonly boolean[];
}

/**
 * One rank's place on a grid, whose last dimension varies fastest. Make it in `setup`.
 * @example const { source, destination } = grid.shift(0, 1);
 */
export interface Grid {
  /** The ranks along each dimension. */
  readonly dimensions: readonly number[];
  readonly coordinates: readonly number[];
  /** By dimension, the ranks one below and one above this one. */
  readonly neighbours: readonly (readonly [below: Peer, above: Peer])[];
  /** The rank at a place, or `null` past an edge that does not wrap. */
  rankAt(coordinates: readonly number[]): Peer;
  coordinatesOf(rank: number): number[];
  /** The two peers of a `sendrecv` that moves data by `distance` along a dimension. */
  shift(dimension: number, distance?: number): { source: Peer; destination: Peer };
}

/** `count` factors of `product`, largest first, with the largest as small as it can be. */
function evenFactors(product: number, count: number, largest: number = product): number[] | undefined {
  if (count === 0) return product === 1 ? [] : undefined;
  for (let factor = 1; factor <= largest; factor++) {
    const rest = product % factor === 0 ? evenFactors(product / factor, count - 1, factor) : undefined;
    if (rest) return [factor, ...rest];
  }
  return undefined;
}

function chooseDimensions(size: number, wanted: GridOptions['dimensions']): number[] {
  const extents = typeof wanted === 'number' ? Array.from({ length: wanted }, () => 0) : wanted;
  const whole = [wanted].flat().every((value) => Number.isInteger(value) && value >= 0);
  const fixed = extents.reduce((product, extent) => product * (extent || 1), 1);
  const free = whole && extents.length > 0 && evenFactors(size / fixed, extents.filter((extent) => !extent).length);
  if (!free)
    throw new RangeError(`cartesian: ${size} ranks do not fill a grid of dimensions ${JSON.stringify(wanted)}.`);
  return extents.map((extent) => extent || free.shift()!);
}

/**
 * Places a rank on a Cartesian grid. It does not communicate.
 * @example
 * setup: (context) => ({ grid: cartesian(context, { dimensions: 2, periodic: true }) }),
 * async step({ comm, resources: { grid } }) {
 *   const { source, destination } = grid.shift(0);
 *   const { data } = await comm.sendrecv(destination, lastRow, source);
 * }
 */
export function cartesian({ rank, size }: { rank: number; size: number }, options: GridOptions): Grid {
  const dimensions = chooseDimensions(size, options.dimensions);
  const { periodic = false } = options;
  const wraps = typeof periodic === 'boolean' ? dimensions.map(() => periodic) : periodic;

  function checkLength(name: string, values: readonly unknown[]): void {
    if (values.length === dimensions.length) return;
    throw new RangeError(`cartesian: ${name} has ${values.length} entries for ${dimensions.length} dimensions.`);
  }

  function coordinatesOf(of: number): number[] {
    if (!Number.isInteger(of) || of < 0 || of >= size) throw new RangeError(`cartesian: there is no rank ${of}.`);
    let stride = size;
    return dimensions.map((extent) => Math.floor(of / (stride /= extent)) % extent);
  }

  function rankAt(place: readonly number[]): Peer {
    checkLength('the place', place);
    let found = 0;
    for (const [dimension, extent] of dimensions.entries()) {
      const at = place[dimension];
      if (!wraps[dimension] && (at < 0 || at >= extent)) return null;
      found = found * extent + (((at % extent) + extent) % extent);
    }
    return found;
  }

  function shift(dimension: number, distance: number = 1): { source: Peer; destination: Peer } {
    if (!(dimension in dimensions)) throw new RangeError(`cartesian: there is no dimension ${dimension}.`);
    const along = (by: number): Peer => rankAt(coordinates.with(dimension, coordinates[dimension] + by));
    return { source: along(-distance), destination: along(distance) };
  }

  checkLength('periodic', wraps);
  const coordinates = coordinatesOf(rank);
  const neighbours = dimensions.map((_, dimension) => {
    const { source, destination } = shift(dimension);
    return [source, destination] as const;
  });
  return { dimensions, coordinates, neighbours, rankAt, coordinatesOf, shift };
}
