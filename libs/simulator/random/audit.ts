import { deepStrictEqual, strictEqual } from 'node:assert';
import type { Testimony, Transfer } from './actor.ts';
import { collectives } from './collectives.ts';
import type { Plan } from './plan.ts';

/** By tag, in order. MPI's rules leave the order between tags to the receiver. */
function between(transfers: readonly Transfer[], peer: number): string[] {
  return transfers
    .filter((transfer) => transfer.peer === peer)
    .toSorted((a, b) => String(a.tag).localeCompare(String(b.tag)))
    .map(({ tag, serial, hash }) => `${tag} ${serial} ${hash}`);
}

/** Throws unless the ranks' testimonies and the released output are those of one run in which nothing failed. */
export function audit(plan: Plan, ranks: readonly Testimony[], output: readonly (readonly string[])[]): void {
  const kinds = plan.rounds.flatMap(({ collective }) => collective ?? []);
  strictEqual(ranks.length, plan.size);
  ranks.forEach(({ consumed, collectives: joined, emitted }, rank) => {
    ranks.forEach(({ sent }, source) => {
      const complaint = `Rank ${rank} did not consume what rank ${source} sent, once and in order.`;
      deepStrictEqual(between(consumed, source), between(sent, rank), complaint);
    });
    kinds.forEach((kind, index) => {
      const gave = ranks.map((each) => each.collectives[index].gave);
      deepStrictEqual(joined[index].got, collectives[kind].expect(gave, rank), `Rank ${rank} got a wrong ${kind}.`);
    });
    deepStrictEqual(output[rank].map(Number), emitted, `Rank ${rank}'s output is not what it emitted, once.`);
  });
}
