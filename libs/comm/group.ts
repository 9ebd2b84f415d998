import { WORLD_CONTEXT } from './message.ts';

/** All there is to save of a communicator. */
export interface GroupState {
  /** By rank in the group, the rank in the job. */
  readonly members: readonly number[];
  /** Each member picks its own context for the group, so concurrent splits need no agreement. */
  readonly contexts: readonly number[];
  collectiveCount: number;
}

/** The ranks of a communicator, seen from one of them. */
export class Group {
  readonly rank: number;
  readonly size: number;
  /** The context on which this rank receives. */
  readonly context: number;
  /** By rank in the job, the rank in the group. */
  readonly ranks: number[] = [];

  constructor(
    readonly state: GroupState,
    jobRank: number,
  ) {
    state.members.forEach((member, rank) => (this.ranks[member] = rank));
    this.rank = this.ranks[jobRank];
    this.size = state.members.length;
    this.context = state.contexts[this.rank];
  }

  static world(jobRank: number, size: number): Group {
    const members = Array.from({ length: size }, (_, rank) => rank);
    return new Group({ members, contexts: members.map(() => WORLD_CONTEXT), collectiveCount: 0 }, jobRank);
  }
}
