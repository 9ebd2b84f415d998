// Estimates pi by throwing darts. Math.random is seeded and saved, so a recovered run throws the same ones.
//   wavemark run examples/pi.ts -n 4 --arg rounds=200
import { defineProgram } from 'wavemark';

export default defineProgram({
  args: { samples: 1_000_000, rounds: 100 },
  init: () => ({ hits: 0 }),

  async step({ comm, state, args, step, emit, progress }) {
    let hits = 0;
    for (let i = 0; i < args.samples; i++) if (Math.random() ** 2 + Math.random() ** 2 < 1) hits++;
    const total = await comm.allreduce(hits, 'sum');
    state.hits += total;
    if (comm.rank === 0) emit({ step, hits: state.hits });
    progress((step + 1) / args.rounds);
    if (step + 1 >= args.rounds) return 'done';
  },

  finish: ({ comm, state, args, step }) => (4 * state.hits) / (args.samples * step * comm.size),
});
