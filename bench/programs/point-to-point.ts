import { defineProgram, type Comm } from 'wavemark';
import { measure, type Figure } from './measure.ts';

const MIB = 2 ** 20;
const OBJECT = { kind: 'update', step: 42, value: 3.14, ids: [1, 2, 3] };

function acknowledge(comm: Comm): Promise<unknown> {
  return comm.rank === 1 ? comm.send(0, 0) : comm.recv(1);
}

async function bufferLatencyUs(comm: Comm, byteLength: number): Promise<number> {
  const [out, into] = [new Uint8Array(byteLength).fill(63), new Uint8Array(byteLength)];
  const other = 1 - comm.rank;
  const roundTrip = await measure(comm, async (count) => {
    for (let left = count; left > 0; left--) {
      if (other === 1) await comm.send(other, out);
      await comm.recvInto(into, other, 0);
      if (other === 0) await comm.send(other, out);
    }
  });
  return (roundTrip / 2) * 1e6;
}

async function bufferRate(comm: Comm, byteLength: number): Promise<number> {
  const buffer = new Uint8Array(byteLength).fill(63);
  const seconds = await measure(comm, async (count) => {
    if (comm.rank === 0) for (let left = count; left > 0; left--) await comm.send(1, buffer);
    else for (let left = count; left > 0; left--) await comm.recvInto(buffer, 0, 0);
    await acknowledge(comm);
  });
  return 1 / seconds;
}

async function objectLatencyUs(comm: Comm): Promise<number> {
  const roundTrip = await measure(comm, async (count) => {
    for (let left = count; left > 0; left--) {
      if (comm.rank === 0) await comm.send(1, OBJECT);
      const { data } = await comm.recv(1 - comm.rank);
      if (comm.rank === 1) await comm.send(0, data);
    }
  });
  return (roundTrip / 2) * 1e6;
}

async function objectRate(comm: Comm): Promise<number> {
  const seconds = await measure(comm, async (count) => {
    for (let left = count; left > 0; left--) await (comm.rank === 0 ? comm.send(1, OBJECT) : comm.recv(0));
    await acknowledge(comm);
  });
  return 1 / seconds;
}

export default defineProgram({
  finish: async ({ comm }): Promise<Figure[]> => [
    ['latency_8B', await bufferLatencyUs(comm, 8), 'us'],
    ['rate_8B_stream', await bufferRate(comm, 8), 'msg/s'],
    ['latency_1KiB', await bufferLatencyUs(comm, 1024), 'us'],
    ['latency_64KiB', await bufferLatencyUs(comm, 65536), 'us'],
    ['bandwidth_1MiB', ((await bufferRate(comm, MIB)) * MIB) / 1e9, 'GB/s'],
    ['object_latency', await objectLatencyUs(comm), 'us'],
    ['object_rate', await objectRate(comm), 'msg/s'],
  ],
});
