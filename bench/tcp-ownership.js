// Which thread should own a rank's sockets? Compares three bare designs over loopback, with 8-byte messages.
// Run: node bench/tcp-ownership.js
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';

const ROUND_TRIPS = 3000;
const STREAM_MESSAGES = 400_000;
const LARGE_BYTES = 16 * 2 ** 20;
const COMPUTE_MS = 200;
const REPEATS = 5;
/** Holds a whole run, so that this stand-in for a ring need not wrap. */
const QUEUE_BYTES = 24 * 2 ** 20;
const [WRITTEN, ASLEEP] = [0, 32];

const nowMs = () => Number(process.hrtime.bigint()) / 1e6;
const startThread = (data) => new Worker(new URL(import.meta.url), { workerData: data });

/** Side 1 listens and publishes its port; side 0 dials it. */
async function openSocket({ side, port }) {
  if (side === 0) {
    Atomics.wait(port, 0, 0);
    const socket = connect({ host: '127.0.0.1', port: port[0], noDelay: true });
    await once(socket, 'connect');
    return socket.on('error', () => {});
  }
  const server = createServer({ noDelay: true }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  Atomics.store(port, 0, server.address().port);
  Atomics.notify(port, 0);
  const [socket] = await once(server, 'connection');
  return socket.on('error', () => {});
}

async function ownSocket(options, batched) {
  const socket = await openSocket(options);
  let [unreadBytes, onData, batch, batchBytes] = [0, () => {}, Buffer.allocUnsafe(QUEUE_BYTES).fill(0), 0];
  socket.on('data', (chunk) => {
    unreadBytes += chunk.length;
    onData();
  });
  const flush = () => {
    socket.write(batch.subarray(0, batchBytes));
    [batch, batchBytes] = [batch.subarray(batchBytes), 0];
  };
  return {
    send(message) {
      if (!batched) return void socket.write(message);
      if (batchBytes === 0) setImmediate(flush);
      batch.set(message, batchBytes);
      batchBytes += message.length;
    },
    async receive(byteLength) {
      while (unreadBytes < byteLength) await new Promise((resolve) => (onData = resolve));
      unreadBytes -= byteLength;
    },
  };
}

function createQueue() {
  return {
    bytes: new Uint8Array(new SharedArrayBuffer(QUEUE_BYTES)).fill(0),
    words: new Int32Array(new SharedArrayBuffer(256)),
  };
}

/** True if the reader must be woken. */
function append({ bytes, words }, message) {
  bytes.set(message, words[WRITTEN]);
  Atomics.add(words, WRITTEN, message.length);
  return Atomics.load(words, ASLEEP) === 1 && Atomics.exchange(words, ASLEEP, 0) === 1;
}

async function useServiceThread(options) {
  const [outgoing, incoming] = [createQueue(), createQueue()];
  const service = startThread({ ...options, outgoing, incoming });
  await once(service, 'message');
  let readBytes = 0;
  return {
    send(message) {
      if (append(outgoing, message)) service.postMessage(0);
    },
    receive(byteLength) {
      readBytes += byteLength;
      for (let written; (written = Atomics.load(incoming.words, WRITTEN)) < readBytes;) {
        Atomics.store(incoming.words, ASLEEP, 1);
        Atomics.wait(incoming.words, WRITTEN, written);
      }
    },
  };
}

async function runService({ outgoing, incoming, ...options }) {
  const socket = await openSocket(options);
  socket.on('data', (chunk) => append(incoming, chunk) && Atomics.notify(incoming.words, WRITTEN));
  parentPort.postMessage('connected');
  for (let sent = 0; ;) {
    const written = Atomics.load(outgoing.words, WRITTEN);
    if (written > sent) {
      socket.write(outgoing.bytes.subarray(sent, written));
      sent = written;
      await nextTurn();
    } else if (Atomics.exchange(outgoing.words, ASLEEP, 1) === 1) {
      await once(parentPort, 'message');
    }
  }
}

const designs = {
  'Worker, a write per message': (options) => ownSocket(options, false),
  'Worker, a write per event-loop turn': (options) => ownSocket(options, true),
  'service thread and rings': useServiceThread,
};

/** Side 0 sends and measures; side 1 answers, and notes in `arrival` when a message was complete. */
async function runRank(options) {
  const { side, arrival } = options;
  const link = await designs[options.design](options);
  const small = Buffer.alloc(8);
  const exchange = async (message, count, computeMs = 0) => {
    if (side === 1) {
      await link.receive(message.length * count);
      arrival[0] = nowMs();
      return link.send(small);
    }
    const startMs = nowMs();
    for (let left = count; left > 0; left--) link.send(message);
    while (nowMs() < startMs + computeMs);
    await link.receive(small.length);
    return arrival[0] - startMs;
  };
  const startMs = nowMs();
  for (let round = 0; round < ROUND_TRIPS; round++) await exchange(small, 1);
  const figures = {
    'latency, µs': ((nowMs() - startMs) * 1000) / (2 * ROUND_TRIPS),
    'million messages/s': STREAM_MESSAGES / (await exchange(small, STREAM_MESSAGES)) / 1000,
    '8 B then compute, ms': await exchange(small, 1, COMPUTE_MS),
    '16 MiB then compute, ms': await exchange(Buffer.alloc(LARGE_BYTES, 1), 1, COMPUTE_MS),
  };
  parentPort.postMessage(figures);
}

async function measure(design) {
  const port = new Int32Array(new SharedArrayBuffer(4));
  const arrival = new Float64Array(new SharedArrayBuffer(8));
  const ranks = [0, 1].map((side) => startThread({ design, side, port, arrival }));
  const [figures] = await once(ranks[0], 'message');
  await Promise.all(ranks.map((rank) => rank.terminate()));
  return figures;
}

if (isMainThread) {
  const table = {};
  for (const design of Object.keys(designs)) {
    const runs = [];
    while (runs.length < REPEATS) runs.push(await measure(design));
    const median = (name) => runs.map((run) => run[name]).sort((a, b) => a - b)[REPEATS >> 1];
    table[design] = Object.fromEntries(Object.keys(runs[0]).map((name) => [name, Number(median(name).toPrecision(3))]));
  }
  console.log(
    `Medians of ${REPEATS} runs. "then compute" is the time to arrive while the sender spins for ${COMPUTE_MS} ms.`,
  );
  console.table(table);
} else {
  await (workerData.outgoing ? runService(workerData) : runRank(workerData));
}
