// Branches wire money to each other at their own pace. At any moment some of it is in flight, so a checkpoint is
// right only if it catches those messages too: the total at the end shows whether it did.
//   wavemark run examples/bank.ts -n 4 --every 200ms
import { setTimeout as sleep } from 'node:timers/promises';
import { defineProgram, type Received } from 'wavemark';

interface Transfer {
  id: string;
  amount: number;
}

export default defineProgram({
  args: { transfers: 2000, balance: 10_000, delayMs: 1 },
  init: ({ args }) => ({ balance: args.balance, received: 0 }),

  async step({ comm, state, args, step, progress }) {
    if (step >= args.transfers) return 'done';
    // The clerk takes a while over each transfer, and others' transfers arrive meanwhile.
    if (args.delayMs > 0) await sleep(args.delayMs);
    const amount = Math.floor(Math.random() * Math.min(state.balance, 100));
    state.balance -= amount;
    await comm.send<Transfer>(Math.floor(Math.random() * comm.size), { id: `${comm.rank}-${step}`, amount }, 'deposit');
    progress((step + 1) / args.transfers);
  },

  on: {
    deposit({ comm, state, emit }, { source, data }: Received<Transfer>) {
      state.balance += data.amount;
      state.received++;
      emit({ id: data.id, from: source, to: comm.rank, amount: data.amount });
    },
  },

  async finish({ comm, state, args }) {
    const total = await comm.allreduce(state.balance, 'sum');
    const transfers = await comm.allreduce(state.received, 'sum');
    return { total, expected: args.balance * comm.size, transfers };
  },
});
