// A job's traffic is kept as a square grid of pairs of doubles: messages and bytes, by source and then destination.
import { FINEST_TRAFFIC_SIDE, type Heartbeat, type Traffic } from '#libs/contracts';

export type SentTo = NonNullable<Heartbeat['sentTo']>;

function shapeOf(size: number, longestSide: number): { perCell: number; side: number } {
  const perCell = Math.ceil(size / longestSide);
  return { perCell, side: Math.ceil(size / perCell) };
}

export function toGrid(sentByRank: readonly SentTo[]): Float64Array {
  const { perCell, side } = shapeOf(sentByRank.length, FINEST_TRAFFIC_SIDE);
  const grid = new Float64Array(2 * side * side);
  for (const [source, sentTo] of sentByRank.entries()) {
    const rowAt = side * Math.floor(source / perCell);
    for (const sent of sentTo) {
      const at = 2 * (rowAt + Math.floor(sent[0] / perCell));
      grid[at] += sent[1];
      grid[at + 1] += sent[2];
    }
  }
  return grid;
}

/** Sums up the cells of a grid until there are no more than `longestSide` to a side. */
export function describeTraffic(grid: Float64Array | undefined, size: number, longestSide: number): Traffic {
  const fine = shapeOf(size, FINEST_TRAFFIC_SIDE);
  const { perCell, side } = shapeOf(fine.side, longestSide);
  const zeros = (): number[][] => Array.from({ length: side }, (): number[] => Array<number>(side).fill(0));
  const traffic = { ranksPerCell: fine.perCell * perCell, messages: zeros(), bytes: zeros() };
  for (let source = 0, at = 0; grid && source < fine.side; source++) {
    const messages = traffic.messages[Math.floor(source / perCell)];
    const bytes = traffic.bytes[Math.floor(source / perCell)];
    for (let destination = 0; destination < fine.side; destination++) {
      const cell = Math.floor(destination / perCell);
      messages[cell] += grid[at++];
      bytes[cell] += grid[at++];
    }
  }
  return traffic;
}
