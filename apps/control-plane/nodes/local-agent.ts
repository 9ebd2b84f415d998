import { type ChildProcess, fork } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { createRequire } from 'node:module';
import type { AgentCommand } from '#libs/contracts';

/** An agent that is frozen would otherwise keep the control plane from ending. */
const STOP_PATIENCE_MS = 5000;
/** The job may yet be refused, and then they were started for nothing. */
const MOST_SPARES = 16;

/** This host's agent, as a child process. It is started again when it is next needed after it has died. */
export class LocalAgent extends EventEmitter<{ message: [unknown]; exit: [string] }> {
  private child: ChildProcess | undefined;
  private early: unknown[] | undefined = [];

  get started(): boolean {
    return this.child !== undefined;
  }

  /** The processes of `expectedRanks` ranks are started ahead of their job. */
  start(expectedRanks: number = 1): void {
    if (this.child) return;
    const spares = Number.isInteger(expectedRanks) ? Math.min(MOST_SPARES, Math.max(1, expectedRanks)) : 1;
    const child = fork(createRequire(import.meta.url).resolve('#bin/agent'), [String(spares)], {
      env: { ...process.env, WAVEMARK_TOKEN: undefined },
      execArgv: [],
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
      detached: true,
    });
    const onGone = (reason: string): void => {
      if (this.child !== child) return;
      this.child = undefined;
      this.early &&= [];
      this.emit('exit', reason);
    };
    this.child = child
      .on('message', (message): void => {
        if (this.child !== child) return;
        if (this.early) this.early.push(message);
        else this.emit('message', message);
      })
      .on('error', ({ message }): void => onGone(message))
      .on('exit', (status, signal): void => onGone(signal ?? `exit status ${status}`));
  }

  /** Messages are held until now, because the agent starts before its listener exists. */
  listen(listener: (message: unknown) => void): void {
    this.on('message', listener);
    this.early?.forEach((message): void => listener(message));
    this.early = undefined;
  }

  send(command: AgentCommand): void {
    // A send fails only when the agent has died, which its exit reports.
    this.child?.send(command, (): void => {});
  }

  /** Resolves when the agent has ended, and its daemons with it. */
  async stop(): Promise<void> {
    const { child } = this;
    if (!child) return;
    const timer = setTimeout((): boolean => child.kill('SIGKILL'), STOP_PATIENCE_MS);
    if (child.connected) child.disconnect();
    await once(this, 'exit');
    clearTimeout(timer);
  }
}
