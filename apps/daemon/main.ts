// A rank daemon. The node agent starts it ahead of need, in a process group of its own, and speaks to it over IPC.
import { loadHash } from '#libs/chunks';
import type { Assignment, DaemonCommand, DaemonMessage, RankReport } from '#libs/contracts';
import { preload } from '#libs/transport';
import { RankAttempt } from './rank-attempt.ts';
import { WaveStorage } from './wave-storage.ts';
import { endProcessGroup, Workers } from './workers.ts';

const workers = new Workers();
let storage: WaveStorage | undefined;
let current: RankAttempt | undefined;

function send(attempt: number, report: RankReport): void {
  // A send fails only when the agent is gone, and `disconnect` deals with that.
  process.send!({ attempt, report } satisfies DaemonMessage, () => {});
}

function enterJob({ attempt, setup }: Assignment): WaveStorage | undefined {
  try {
    process.chdir(setup.cwd);
  } catch (error) {
    const message = `The job's working directory cannot be used: ${(error as Error).message}`;
    send(attempt, { type: 'failed', kind: 'fatal', step: 0, work: 0, message });
    return undefined;
  }
  // Some variables, such as TZ, take effect only when they are set on the main thread.
  Object.assign(process.env, setup.env);
  return new WaveStorage(setup.chunkDirectory);
}

// A batch system signals every process at once, and the last wave needs the ranks. SIGUSR1 would open the inspector.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGUSR1']) process.on(signal, () => {});
process.on('disconnect', endProcessGroup);
if (!process.connected) endProcessGroup();

process.on('message', (command: DaemonCommand) => {
  if (command.type !== 'assign') return current?.onCommand(command);
  storage ??= enterJob(command);
  if (storage) current = new RankAttempt(command, current?.end() ?? Promise.resolve(), { workers, storage, send });
});
preload();
loadHash();
