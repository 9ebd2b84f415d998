// The process that checkProgram starts. The program loads in a Worker, as it does in a rank; that also leaves the main
// thread free to notice the parent's death while the program is stuck in a loop.
import { pathToFileURL } from 'node:url';
import { Worker, isMainThread, parentPort, workerData } from 'node:worker_threads';
import { Codec } from '#libs/codec';
import type { AmbientGlobal } from '#libs/contracts';
import { resolveArguments } from './arguments.ts';
import type { CheckReply, CheckRequest } from './check.ts';
import { describeError } from './describe-error.ts';
import { ProgramError } from './program-error.ts';
import { checkShape } from './shape.ts';

/** Node's exit status for a top-level await that nothing is left to settle. */
const UNSETTLED_AWAIT_STATUS = 13;

function supervise(request: CheckRequest): void {
  const reply = (message: CheckReply): unknown => process.send!(message);
  new Worker(new URL(import.meta.url), { workerData: request })
    .on('message', reply)
    .on('error', (error): unknown => reply({ problem: describeError(error, request) }))
    .on('exit', (status): unknown => reply({ problem: explainExit(status) }));
}

function explainExit(status: number): string {
  return status === UNSETTLED_AWAIT_STATUS
    ? 'The program never finishes loading: a top-level await waits for something that cannot happen.'
    : `The program called process.exit(${status}) while it was loading. Export the program and let Wavemark run it.`;
}

async function evaluate(request: CheckRequest): Promise<CheckReply> {
  const ambientGlobal: AmbientGlobal = {
    wavemarkAmbient: { random: Math.random, dateNow: Date.now, performanceNow: (): number => performance.now() },
  };
  Object.assign(globalThis, ambientGlobal);
  // Deep enough to reach the user's frames from inside a library.
  Error.stackTraceLimit = 50;
  try {
    const bundle = (await import(pathToFileURL(request.bundlePath).href)) as { default: unknown };
    const { defaults } = checkShape(bundle.default);
    const { values, overrides } = resolveArguments(defaults, request.args, request.argText);
    return { checked: { args: encodeArguments(values), overrides } };
  } catch (error) {
    return { problem: error instanceof ProgramError ? error.message : describeError(error, request) };
  }
}

function encodeArguments(values: Record<string, unknown>): string {
  try {
    return new Codec().toJson(values, 'args');
  } catch (error) {
    throw new ProgramError(`The program's args cannot be stored with the job: ${(error as Error).message}`);
  }
}

if (isMainThread) {
  const endGroup = (): unknown => process.kill(-process.pid, 'SIGKILL');
  process.once('disconnect', endGroup).once('message', supervise);
} else {
  parentPort!.postMessage(await evaluate(workerData as CheckRequest));
}
