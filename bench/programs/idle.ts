// Rank 0 sleeps, and the others wait for it.
import { setTimeout as sleep } from 'node:timers/promises';
import { defineProgram } from 'wavemark';

export default defineProgram({
  async step({ comm }) {
    if (comm.rank === 0) await sleep(600_000);
    await comm.barrier();
  },
});
