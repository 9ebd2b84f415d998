import { defineProgram, type Comm } from 'wavemark';
import { measure, type Figure } from './measure.ts';

const FANOUT = 3;

function timeEach(comm: Comm, call: () => Promise<unknown>): Promise<number> {
  return measure(comm, async (count) => {
    for (let left = count; left > 0; left--) await call();
  });
}

/** Sends 8 bytes to each of three random ranks that do not expect them. */
async function sparseExchange(comm: Comm): Promise<void> {
  const phase = comm.phase();
  const first = Math.floor(Math.random() * (comm.size - FANOUT));
  for (let peer = 1; peer <= FANOUT; peer++) phase.to((comm.rank + first + peer) % comm.size).f64(1);
  for (const parcel of await phase.exchange()) parcel.f64();
}

export default defineProgram({
  async finish({ comm }): Promise<Figure[]> {
    const large = new Float64Array(2 ** 20);
    const figures: Figure[] = [
      ['barrier', (await timeEach(comm, () => comm.barrier())) * 1e6, 'us'],
      ['allreduce_1', (await timeEach(comm, () => comm.allreduce(0.5, 'sum'))) * 1e6, 'us'],
      ['allreduce_1M', (await timeEach(comm, () => comm.allreduce(large, 'sum'))) * 1e3, 'ms'],
      ['allreduce_1M_in_place', (await timeEach(comm, () => comm.allreduceInPlace(large, 'sum'))) * 1e3, 'ms'],
    ];
    if (comm.size > FANOUT)
      figures.push(['sparse_exchange', 1 / (await timeEach(comm, () => sparseExchange(comm))), 'phases/s']);
    return figures;
  },
});
