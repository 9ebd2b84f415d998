import { setTimeout as sleep } from 'node:timers/promises';
import { defineProgram } from 'wavemark';

/** Every step waits for rank 2, and for long enough that the others say which call they are in. */
export default defineProgram({
  init: () => ({}),
  async step({ comm }) {
    if (comm.rank === 2) await sleep(400);
    await comm.allreduce(1, 'sum');
  },
});
