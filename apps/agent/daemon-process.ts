import { fork, type ChildProcess } from 'node:child_process';
import { createRequire } from 'node:module';
import { setTimeout as delay } from 'node:timers/promises';
import type { AgentMessage, Assignment, DaemonCommand, DaemonMessage } from '#libs/contracts';
import { forwardLines } from './log-lines.ts';

/** A process that the program started in a session of its own can keep the pipes open for ever. */
const LOG_DRAIN_TIMEOUT_MS = 2000;

/** Faulting in small pages is most of the time that it takes to fill a large array, as a restore or a first save does. */
const HUGE_PAGES = { GLIBC_TUNABLES: 'glibc.malloc.hugetlb=1' };

export type Send = (message: AgentMessage) => Promise<void>;

/** One daemon, as its agent sees it. Until it is assigned, it is a spare. */
export class DaemonProcess {
  /** Says how the process ended. */
  readonly exited: Promise<string>;
  /** Settles when the process has ended and its log lines have been passed on. */
  readonly gone: Promise<unknown>;
  origin: Pick<Assignment, 'job' | 'rank' | 'attempt'> | undefined;
  /** An assignment that it took over from an earlier attempt, and has not yet begun to listen for. */
  unstarted: Assignment | undefined;
  private readonly child: ChildProcess;
  private running = true;

  constructor(private readonly send: Send) {
    // Its own process group keeps a terminal's Ctrl-C away from it, and lets us end whatever the program starts.
    this.child = fork(createRequire(import.meta.url).resolve('#bin/daemon'), {
      detached: true,
      env: { ...HUGE_PAGES, ...process.env },
      // Ranks fill the cores, so a collector's helper threads would only take them from other ranks.
      execArgv: ['--no-parallel-scavenge'],
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    });
    this.child.on('message', ({ attempt, report }: DaemonMessage) => {
      if (!this.running) return;
      if (report.type === 'listening' && attempt === this.origin!.attempt) this.unstarted = undefined;
      void send({ type: 'report', ...this.origin!, attempt, report });
    });
    this.exited = new Promise<string>((resolve) => {
      this.child.on('exit', (code, signal) =>
        resolve(signal ? `was killed by ${signal}` : `exited with status ${code}`),
      );
      this.child.on('error', (error) => resolve(`could not be started: ${error.message}`));
    }).finally(() => {
      this.kill();
      this.running = false;
    });
    const logs = Promise.allSettled([this.forwardLogs('stdout'), this.forwardLogs('stderr')]);
    this.gone = this.exited.then(() => Promise.race([logs, delay(LOG_DRAIN_TIMEOUT_MS, undefined, { ref: false })]));
  }

  assign(assignment: Assignment): void {
    const { job, rank, attempt } = assignment;
    this.unstarted = this.origin && assignment;
    this.origin = { job, rank, attempt };
    this.command(assignment);
    if (this.child.pid !== undefined) void this.send({ type: 'placed', ...this.origin, pid: this.child.pid });
  }

  command(command: DaemonCommand): void {
    // A send fails only when the daemon is gone, and its exit is reported anyway.
    if (this.child.connected) this.child.send(command, () => {});
  }

  kill(): void {
    if (!this.running || this.child.pid === undefined) return;
    try {
      process.kill(-this.child.pid, 'SIGKILL');
    } catch {
      // The group is already empty.
    }
  }

  private async forwardLogs(stream: 'stdout' | 'stderr'): Promise<void> {
    await forwardLines(this.child[stream]!, async (lines) => {
      if (this.origin) await this.send({ type: 'log', ...this.origin, stream, lines });
    });
  }
}
