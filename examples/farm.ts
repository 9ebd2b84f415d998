// A task farm. Rank 0 hands out the lines of a JSON Lines file, and gives a worker another whenever it reports back, so
// slow tasks hold nobody up. A crash may make a task run again, but its result is emitted exactly once.
//   wavemark run examples/farm.ts -n 4 --arg tasks=examples/data/tasks.jsonl
import { createHash, randomUUID } from 'node:crypto';
import { defineProgram, type Comm, type Received } from 'wavemark';
import { readTasks, type Task } from './farm/tasks.ts';

/** A worker has its next task at hand while its report travels. */
const TASKS_PER_WORKER = 2;

/** Stands in for real work: seeks a hash that starts with `bits` zeros. Some tasks take a hundred times as long. */
function findNonce(text: string, bits: number): number {
  for (let nonce = 0; ; nonce++) {
    if (Math.clz32(createHash('sha256').update(`${text}${nonce}`).digest().readUInt32BE()) >= bits) return nonce;
  }
}

async function handOut(comm: Comm, waiting: Task[], worker: number): Promise<void> {
  if (waiting.length > 0) await comm.send(worker, waiting.pop(), 'task');
}

export default defineProgram({
  args: { tasks: '', difficulty: 12 },

  async init({ comm, args }) {
    if (!args.tasks) throw new Error('Name a JSON Lines file with --arg tasks=FILE');
    if (args.difficulty > 32) throw new RangeError(`difficulty is at most 32 bits, but is ${args.difficulty}`);
    // The tasks are state, so a resumed job does not need the file, and does not mind if it has changed.
    const waiting = comm.rank === 0 ? (await readTasks(args.tasks)).reverse() : [];
    const total = waiting.length;
    // Rank 0 stays free to answer, unless it is alone.
    for (let round = 0; round < TASKS_PER_WORKER; round++) {
      for (let worker = comm.size > 1 ? 1 : 0; worker < comm.size; worker++) await handOut(comm, waiting, worker);
    }
    return { waiting, total, completed: 0, hashes: 0, assigned: [] as Task[] };
  },

  async step({ comm, state, args, record, emit }) {
    const task = state.assigned.shift();
    if (!task) return 'idle';
    // Like a call to a service, this differs every time. Under `record`, a replay gets the first answer.
    const challenge = await record(() => randomUUID());
    const nonce = findNonce(challenge + JSON.stringify(task.input), args.difficulty);
    emit({ line: task.line, task: task.input, challenge, nonce });
    await comm.send(0, nonce + 1, 'report');
  },

  on: {
    task({ state }, { data }: Received<Task>) {
      state.assigned.push(data);
    },
    async report({ comm, state, progress }, { source, data: hashes }: Received<number>) {
      state.hashes += hashes;
      progress(++state.completed / state.total);
      await handOut(comm, state.waiting, source);
    },
  },

  // No message says "stop": the runtime sees that every rank is idle and nothing is in flight.
  finish: ({ state }) => ({ tasks: state.total, completed: state.completed, hashes: state.hashes }),
});
