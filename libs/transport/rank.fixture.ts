// A small rank daemon that a test steers over IPC. The same file is its Worker.
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import {
  attachWire,
  openTransport,
  preload,
  sharedMemoryAvailable,
  terminateWorker,
  type TransportService,
} from './index.ts';
import { programs } from './programs.fixture.ts';
import type { TransportOptions } from './types.ts';

let service: TransportService;
let worker: Worker;
const tell = (message: object) => process.send!(message);

const commands = {
  sharedMemoryAvailable,
  async open(options: Omit<TransportOptions, 'onBroken'>) {
    service = await openTransport({ ...options, onBroken: (peer, reason) => tell({ broken: { peer, reason } }) });
    return service.address;
  },
  start(addresses: string[]) {
    const { ticket, transfer } = service.connect(addresses);
    worker = new Worker(new URL(import.meta.url), { workerData: ticket, transferList: transfer }).on('message', tell);
  },
  wake: () => service.wake(),
  /** Resolves when the Worker, no longer held by its port, ends by itself. */
  async release() {
    worker.postMessage('release');
    await once(worker, 'exit');
  },
  async close() {
    if (worker) await terminateWorker(worker);
    service.close();
  },
  /** Stops Workers near the end of their loading of koffi, where its native code runs, and counts those that had not finished it. */
  async stopWhileLoading(count: number) {
    let unfinished = 0;
    let waitMs = 4;
    for (let index = 0; index < count; index++) {
      const progress = new Int32Array(new SharedArrayBuffer(4));
      const loader = new Worker(new URL(import.meta.url), { workerData: progress });
      Atomics.wait(progress, 0, 0);
      const early = Atomics.wait(progress, 0, 1, waitMs) === 'timed-out';
      unfinished += Number(early);
      waitMs = Math.min(100, waitMs * (early ? 1.15 : 0.8));
      await terminateWorker(loader);
    }
    return unfinished;
  },
  usage() {
    const fds = readdirSync('/proc/self/fd');
    const maps = readFileSync('/proc/self/maps', 'utf8');
    const files = fds.map((fd) => statSync(`/proc/self/fd/${fd}`, { throwIfNoEntry: false }));
    const segments = new Map(files.filter((file) => file && file.size >= 2 ** 40).map((file) => [file!.ino, file!]));
    return {
      // Node itself loses the descriptor of a script that a Worker was still reading when it was stopped.
      fds: files.filter((file) => file && file.ino !== statSync(process.argv[1]).ino).length,
      sharedMappings: maps.split('memfd:wavemark').length - 1,
      virtualGiB: Number(/VmSize:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))![1]) / 2 ** 20,
      residentMiB: process.memoryUsage.rss() / 2 ** 20,
      segmentMiB: [...segments.values()].reduce((sum, file) => sum + file.blocks / 2048, 0),
    };
  },
};

export type Commands = typeof commands;

interface Call {
  id: number;
  name: string;
  args: unknown[];
}

async function answer(target: object, { id, name, args }: Call) {
  try {
    return { id, value: await Reflect.get(target, name)(...args) };
  } catch (error) {
    return { id, error: (error as Error).message };
  }
}

if (isMainThread) {
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
  process.on('message', (call: Call) => {
    if (call.name in commands) void answer(commands, call).then(tell);
    else worker.postMessage(call);
  });
} else if (workerData instanceof Int32Array) {
  const advance = () => {
    Atomics.add(workerData, 0, 1);
    Atomics.notify(workerData, 0);
  };
  advance();
  preload();
  advance();
} else {
  const port = parentPort!;
  preload();
  const wire = attachWire(workerData, (peer, reason) => port.postMessage({ broken: { peer, reason } }));
  const target = programs(wire, workerData.rank);
  port.on('message', (call: Call | 'release') => {
    if (call === 'release') port.unref();
    else void answer(target, call).then((reply) => port.postMessage(reply));
  });
}
