// The node agent. The control plane starts it and speaks to it over IPC; when that channel closes, it ends its daemons.
// Its one argument, if any, is how many daemons to start at once.
import { availableParallelism, hostname } from 'node:os';
import type { AgentCommand, AgentMessage } from '#libs/contracts';
import { Supervisor } from './supervisor.ts';

/** A send fails only when the control plane is gone, and `disconnect` deals with that. */
function send(message: AgentMessage): Promise<void> {
  return new Promise((resolve) => process.send!(message, () => resolve()));
}

async function shutDown(): Promise<void> {
  await supervisor.shutDown();
  process.exit();
}

// A batch system signals every process at once, and the last wave needs the ranks. SIGUSR1 would open the inspector.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGUSR1']) process.on(signal, () => {});

const supervisor = new Supervisor(send, Number(process.argv[2] ?? 1));
process.on('message', (command: AgentCommand) => supervisor.onCommand(command));
process.on('disconnect', () => void shutDown());
if (process.connected) await send({ type: 'hello', name: hostname(), slots: availableParallelism() });
else await shutDown();
