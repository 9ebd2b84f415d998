// The Worker that runs one attempt of the program. It is started ahead of need, and waits here to be told what to run.
import { subscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { Writable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { parentPort } from 'node:worker_threads';
import { describeError } from '#libs/bundler';
import { regionOf } from '#libs/codec';
import type { Ambient, AmbientGlobal, JobSetup } from '#libs/contracts';
import { ProgramAmbient, protocols, Rank } from '#libs/runtime';
import type { Program } from '#libs/sdk';
import { attachWire, preload } from '#libs/transport';
import { markBackgroundTimers } from './background-timers.ts';
import { Board } from './board.ts';
import { Driver } from './driver.ts';
import type { LoadMessage, StartMessage, WorkerMessage } from './thread-messages.ts';
import { WorkerHost } from './worker-host.ts';

const port = parentPort!;

function post(message: WorkerMessage): void {
  port.postMessage(message);
}

async function nextMessage<Message>(): Promise<Message> {
  return (await once(port, 'message'))[0] as Message;
}

/** A Worker's own streams go through the main thread, and lose lines when the Worker is busy or ended. */
function writeStraightThrough(name: 'stdout' | 'stderr', fd: number): void {
  const stream = new Writable({
    write(chunk: Buffer, _, done): void {
      writeFileSync(fd, chunk);
      done();
    },
  });
  Object.defineProperty(process, name, { value: stream });
}

function realWorld({ createdAtMs }: JobSetup): Ambient {
  // Counted from the job's start, so that a reading kept in state still means something in another process.
  const offsetMs = performance.timeOrigin - createdAtMs;
  return { random: Math.random, dateNow: Date.now, performanceNow: () => performance.now() + offsetMs };
}

// The runtime's own frames must not crowd out the program's.
Error.stackTraceLimit = 40;
writeStraightThrough('stdout', 1);
writeStraightThrough('stderr', 2);
preload();

const { assignment, boardMemory } = await nextMessage<LoadMessage>();
const board = new Board(boardMemory);
const { setup } = assignment;
const started = nextMessage<StartMessage>();
const describe = (error: unknown): string => describeError(error, setup);
let fail = (error: unknown): void =>
  post({ type: 'report', report: { type: 'failed', kind: 'threw', step: 0, work: 0, message: describe(error) } });
process.on('uncaughtException', (error) => fail(error));

Object.assign(process.env, setup.env);
const outside = realWorld(setup);
const ambient = new ProgramAmbient(outside, setup.seed, assignment.rank);
Object.assign(globalThis, { wavemarkAmbient: ambient } satisfies AmbientGlobal);
markBackgroundTimers(ambient);
subscribe('child_process', () => board.noteChildProcess());
const { default: program } = (await import(pathToFileURL(setup.bundlePath).href)) as { default: Program };

const { ticket, imageBuffer, saved } = await started;
const wire = attachWire(ticket, (peer, reason) => post({ type: 'broken', peer, reason }));
const busyThreads = setup.size * (ticket.kind === 'tcp' ? 2 : 1);
const driver = new Driver(wire, board, busyThreads > availableParallelism(), (calls) =>
  post({ type: 'waitingFor', calls }),
);
const host = new WorkerHost({
  port,
  board,
  driver,
  wire,
  outside,
  imageBuffer,
  describeError: describe,
});
const protocol = protocols[setup.protocol];
const rank = new Rank({ rank: assignment.rank, size: setup.size, program, args: setup.args, protocol, ambient, host });
fail = (error): void => rank.fail(error);
driver.attach(rank);
rank.start(saved && { ...saved, image: regionOf(imageBuffer!) });
