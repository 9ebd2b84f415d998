import type { Comm } from 'wavemark';

const SAMPLES = 7;
const BATCH_SECONDS = 0.1;
const WARM_UP_SECONDS = 1.5;

type Body = (count: number) => Promise<void>;

async function timed(comm: Comm, body: Body, count: number): Promise<number> {
  await comm.barrier();
  const start = process.hrtime.bigint();
  await body(count);
  return comm.allreduce(Number(process.hrtime.bigint() - start) / 1e9, 'max');
}

/** The median seconds per iteration, on the slowest rank, of batches that each last at least a tenth of a second. */
export async function measure(comm: Comm, body: Body): Promise<number> {
  let count = 1;
  // Until the compiler has settled, a batch says little about how long the next will take.
  for (
    let spentSeconds = 0, seconds = 0;
    spentSeconds < WARM_UP_SECONDS || seconds < BATCH_SECONDS;
    spentSeconds += seconds
  ) {
    seconds = await timed(comm, body, count);
    if (seconds < BATCH_SECONDS) count *= 2;
  }
  const samples: number[] = [];
  while (samples.length < SAMPLES) samples.push((await timed(comm, body, count)) / count);
  return samples.sort((a, b) => a - b)[SAMPLES >> 1];
}

export type Figure = [name: string, value: number, unit: string];
