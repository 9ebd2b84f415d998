import { setImmediate } from 'node:timers/promises';
import { Inject, Injectable, ServiceUnavailableException } from '@nestjs/common';
import { Database } from '#libs/database';
import { Programs } from '../jobs/programs.ts';
import { log } from '../log.ts';
import { Nodes } from '../nodes/nodes.ts';
import { Runs } from '../runs/runs.ts';
import { DataDirectory } from '../storage/data-directory.ts';
import { Sessions } from './sessions.ts';

/** After a signal, how long commands have to print their jobs' last output. */
const FAREWELL_MS = 10_000;
/** npm passes on a Ctrl-C that the terminal has also delivered. */
const SIGNAL_ECHO_MS = 100;

/** Decides when the process ends: after a signal or, when embedded, once no command and no job needs it. */
@Injectable()
export class Lifetime {
  private signalledAtMs: number | undefined;
  private stopping = false;

  constructor(
    @Inject('embedded') private readonly embedded: boolean,
    private readonly database: Database,
    private readonly directory: DataDirectory,
    private readonly nodes: Nodes,
    private readonly programs: Programs,
    private readonly runs: Runs,
    private readonly sessions: Sessions,
  ) {}

  begin(): void {
    const review = (): void => this.review();
    this.runs.on('idle', review);
    this.sessions.on('idle', review);
    process.on('disconnect', review);
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, (): void => this.onSignal());
    // Without a listener it would open the inspector.
    process.on('SIGUSR1', (): void => {});
    review();
  }

  beginSession(): string {
    if (this.stopping) throw new ServiceUnavailableException('The control plane is stopping. Try again.');
    return this.sessions.begin();
  }

  /** Tells the last command to leave that the process is about to end, so that it can wait for that. */
  async endSession(session: string): Promise<{ stopping: boolean }> {
    this.sessions.end(session);
    await this.runs.settleEnding();
    this.review();
    return { stopping: this.stopping };
  }

  private onSignal(): void {
    if (this.signalledAtMs === undefined) {
      this.signalledAtMs = Date.now();
      if (!this.runs.idle) log('warn', 'suspending every job after a last wave; signal again to stop at once');
      this.runs.close('afterLastWave');
    } else if (Date.now() - this.signalledAtMs > SIGNAL_ECHO_MS) this.runs.close('now');
    this.review();
  }

  private review(): void {
    if (!this.runs.idle) return;
    if (this.signalledAtMs !== undefined && !this.sessions.idle) setTimeout((): void => void this.stop(), FAREWELL_MS);
    // The command that started this process holds its IPC channel until it has a session.
    const unneeded = this.embedded ? !process.connected : this.signalledAtMs !== undefined;
    if (unneeded && this.sessions.idle) void this.stop();
  }

  private async stop(): Promise<void> {
    if (this.stopping) return;
    this.stopping = true;
    this.runs.close('now');
    // Lets the answer to the last command out.
    await setImmediate();
    await Promise.allSettled([this.nodes.stop(), this.programs.settle(), this.database.close()]);
    this.directory.release();
    log('info', 'stopped');
    process.exit(0);
  }
}
