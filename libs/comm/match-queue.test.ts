import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MatchQueue } from './match-queue.ts';

const entry = (wildcards) =>
  fc
    .tuple(
      fc.constantFrom(0, 2),
      fc.integer({ min: wildcards ? -1 : 0, max: 8 }),
      fc.oneof(fc.integer({ min: wildcards ? -1 : 0, max: 8 }), fc.constantFrom('1', '-1', 'a')),
    )
    .map(([context, source, tag]) => ({ context, source, tag, order: -1 }));

const fits = (a, b) => a === b || a === -1 || b === -1;

test.each(['messages', 'receives'])('a queue of %s finds what a search from the front would', (holds) => {
  const moves = fc.array(
    fc.tuple(fc.integer({ min: 0, max: 9 }), entry(holds === 'receives'), entry(holds === 'messages')),
    {
      minLength: 300,
      maxLength: 900,
    },
  );
  fc.assert(
    fc.property(moves, (list) => {
      const queue = new MatchQueue(holds);
      let model = [];
      list.forEach(([dice, added, wanted], at) => {
        // It grows past the length of a scan and then shrinks, so that the index is built and dropped.
        if (dice < (at < list.length / 2 ? 8 : 1)) return queue.push(added) ?? model.push(added);
        const expected = model.find(
          (each) => each.context === wanted.context && fits(each.source, wanted.source) && fits(each.tag, wanted.tag),
        );
        if (queue.find(wanted) !== expected) throw new Error(`wrong match at move ${at}`);
        if (expected) queue.remove(expected);
        model = model.filter((each) => each !== expected);
      });
      expect([...queue].every((each, at) => each === model[at]) && queue.size === model.length).toBe(true);
    }),
    { seed: 1, numRuns: 40 },
  );
});
