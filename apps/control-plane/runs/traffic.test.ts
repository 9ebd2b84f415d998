import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type SentTo, describeTraffic, toGrid } from './traffic.ts';

test('at any size and resolution, traffic lands in the cell of its ranks', () => {
  const property = fc.property(
    fc.integer({ min: 1, max: 1024 }),
    fc.integer({ min: 1, max: 256 }),
    fc.nat(),
    fc.nat(),
    (size, side, a, b) => {
      const [source, destination] = [a % size, b % size];
      const sent = Array.from({ length: size }, (_, rank): SentTo => (rank === source ? [[destination, 2, 30]] : []));
      const { ranksPerCell, messages, bytes } = describeTraffic(toGrid(sent), size, side);
      const [row, column] = [source, destination].map((rank) => Math.floor(rank / ranksPerCell));
      expect([messages[row][column], bytes[row][column]]).toEqual([2, 30]);
      expect(messages.length).toBeLessThanOrEqual(side);
    },
  );
  fc.assert(property, { seed: 1 });
});
