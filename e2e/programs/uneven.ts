// Ranks step at different rates, and what they send depends on wildcards, clocks and random numbers.
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { ANY, defineProgram } from 'wavemark';

const mix = (hash, value) => (Math.imul(hash, 31) + Math.floor(value * 1000)) >>> 0;

export default defineProgram({
  init: () => ({ hash: 0, talk: [], stopped: 0 }),

  // Rank 0 serves whoever asks first, three to a step. So it is always in the middle of a step when others save.
  async step({ comm, state, emit, record }) {
    const note = (client, question, answer) => {
      state.talk.push([client, question, answer]);
      state.hash = mix(state.hash, answer);
    };
    if (comm.rank === 0) {
      for (let served = 0; served < 3 && state.stopped < comm.size - 1; served++) {
        const { source, data } = await comm.recv(ANY, 'ask');
        if (data === null) {
          state.stopped++;
          continue;
        }
        note(source, data, mix(mix(state.hash, performance.now()), Math.random()));
        await comm.send(source, state.talk.at(-1)[2], 'answer');
      }
      return state.stopped === comm.size - 1 ? 'done' : undefined;
    }
    await sleep(comm.rank ** 2);
    if (await record(() => existsSync('stop'))) {
      await comm.send(0, null, 'ask');
      return 'done';
    }
    const question = mix(mix(state.hash, Date.now() % 1e6), Math.random() + (await record(() => process.pid)));
    await comm.send(0, question, 'ask');
    note(comm.rank, question, (await comm.recv(0, 'answer')).data);
    emit(state.talk.at(-1));
  },

  finish: ({ state }) => state.talk,
});
