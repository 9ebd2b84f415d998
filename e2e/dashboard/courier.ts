import { existsSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { defineProgram } from 'wavemark';

/**
 * While a file named `hold` exists, rank 1 stays inside one step, and so keeps any wave open. When it is let go it
 * sends to ranks that have saved by then, so the wave logs those messages.
 */
export default defineProgram({
  args: { text: 'hello' },
  init({ comm, args }) {
    console.log(`rank ${comm.rank} says ${args.text}`);
    return {};
  },
  async step({ comm, args, step, emit, gauge, record }) {
    await sleep(10);
    gauge(args.text, step);
    if (step === 0) emit(args.text);
    if (comm.rank !== 1 || !(await record(() => existsSync('hold')))) return;
    writeFileSync('held', '');
    while (existsSync('hold')) await sleep(10);
    console.error('rank 1 was let go');
    await comm.send(0, { text: args.text }, 'letter');
    await comm.send(0, new Float64Array([1.5, 2.5]), 'parcel');
    await comm.send(2, 42, 'letter');
  },
  on: { letter() {}, parcel() {} },
});
