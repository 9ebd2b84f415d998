// Each of these has a rank give one number, and get back the numbers that certain ranks gave.
import type { Parcel } from '#libs/sdk';
import type { Actor } from './actor.ts';
import type { Round } from './plan.ts';

type Kind = NonNullable<Round['collective']>;

interface Collective {
  run(actor: Actor, gave: number): Promise<number[]>;
  /** What a rank must get, given what each gave. */
  expect(gave: readonly number[], rank: number): number[];
}

const concatenate = (left: number[], right: number[]): number[] => [...left, ...right];

/** The receiver depends on the number, so receivers cannot know their senders. */
function phased(collect: (actor: Actor, parcels: ReturnType<Actor['comm']['phase']>) => Promise<Parcel[]>): Collective {
  return {
    async run(actor, gave) {
      const phase = actor.comm.phase();
      phase.to(gave % actor.comm.size).u32(gave);
      return (await collect(actor, phase)).map((parcel) => parcel.u32());
    },
    expect: (gave, rank) => gave.filter((each) => each % gave.length === rank),
  };
}

export const collectives: Record<Kind, Collective> = {
  allreduce: { run: ({ comm }, gave) => comm.allreduce([gave], concatenate), expect: (gave) => [...gave] },
  bcast: { run: ({ comm }, gave) => comm.bcast([gave], comm.size - 1), expect: (gave) => gave.slice(-1) },
  overlapping: {
    async run(actor, gave) {
      const calls = [actor.comm.scan([gave], concatenate), actor.comm.allgather(gave)];
      if (actor.racy) actor.mix((await Promise.race(calls)).length);
      return (await Promise.all(calls)).flat();
    },
    expect: (gave, rank) => [...gave.slice(0, rank + 1), ...gave],
  },
  phase: phased((_, phase) => phase.exchange()),
  stream: phased(async (actor, phase) => {
    const parcels: Parcel[] = [];
    for await (const parcel of phase.stream()) {
      if (actor.racy) actor.mix(parcel.source);
      parcels.push(parcel);
    }
    return parcels.sort((a, b) => a.source - b.source);
  }),
  split: {
    async run({ comm, state }, gave) {
      state.half ??= await comm.split(comm.rank % 2);
      return state.half.allgather(gave);
    },
    expect: (gave, rank) => gave.filter((_, each) => each % 2 === rank % 2),
  },
};
