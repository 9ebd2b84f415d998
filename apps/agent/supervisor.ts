import type { AgentCommand, Assignment } from '#libs/contracts';
import { DaemonProcess, type Send } from './daemon-process.ts';

/** Later rather than at once, so that a new spare does not compete with the start or recovery that used the last. */
const SPARE_DELAY_MS = 500;

/** One host's daemons: which process holds which rank, and a warm spare for the next rank that needs one. */
export class Supervisor {
  private readonly holders = new Map<string, Map<number, DaemonProcess>>();
  private readonly daemons = new Set<DaemonProcess>();
  private spares: DaemonProcess[];
  private spareTimer: NodeJS.Timeout | undefined;

  /** `firstSpares` is how many ranks are expected at once. After those, one spare is kept. */
  constructor(
    private readonly send: Send,
    firstSpares: number,
  ) {
    this.spares = Array.from({ length: firstSpares }, () => this.spawn());
  }

  onCommand(command: AgentCommand): void {
    switch (command.type) {
      case 'assign':
        return this.assign(command);
      case 'command':
        return this.holders.get(command.job)?.get(command.rank)?.command(command.command);
      case 'release':
        return command.rank === null ? void this.releaseJob(command.job) : this.releaseRank(command.job, command.rank);
    }
  }

  async shutDown(): Promise<void> {
    clearTimeout(this.spareTimer);
    this.holders.clear();
    for (const daemon of this.daemons) daemon.kill();
    await Promise.all([...this.daemons].map(({ exited }) => exited));
  }

  private assign(assignment: Assignment): void {
    const { job, rank } = assignment;
    const ranks = this.holders.get(job) ?? new Map<number, DaemonProcess>();
    const daemon = ranks.get(rank) ?? this.takeSpare();
    this.holders.set(job, ranks.set(rank, daemon));
    daemon.assign(assignment);
  }

  private releaseRank(job: string, rank: number): void {
    const ranks = this.holders.get(job);
    ranks?.get(rank)?.kill();
    ranks?.delete(rank);
  }

  private async releaseJob(job: string): Promise<void> {
    const daemons = [...this.daemons].filter(({ origin }) => origin?.job === job);
    this.holders.delete(job);
    for (const daemon of daemons) daemon.kill();
    await Promise.all(daemons.map(({ gone }) => gone));
    await this.send({ type: 'released', job });
  }

  private takeSpare(): DaemonProcess {
    const daemon = this.spares.shift() ?? this.spawn();
    clearTimeout(this.spareTimer);
    if (this.spares.length === 0) this.spareTimer = setTimeout(() => this.spares.push(this.spawn()), SPARE_DELAY_MS);
    return daemon;
  }

  private spawn(): DaemonProcess {
    const daemon = new DaemonProcess(this.send);
    this.daemons.add(daemon);
    void daemon.exited.then((reason) => this.onExit(daemon, reason));
    void daemon.gone.then(() => this.daemons.delete(daemon));
    return daemon;
  }

  private onExit(daemon: DaemonProcess, reason: string): void {
    this.spares = this.spares.filter((spare) => spare !== daemon);
    const { origin } = daemon;
    const ranks = origin && this.holders.get(origin.job);
    if (!origin || ranks?.get(origin.rank) !== daemon) return;
    ranks.delete(origin.rank);
    // No other rank knows its address yet, so another process can take its place in the same attempt.
    if (daemon.unstarted) this.assign(daemon.unstarted);
    else void this.send({ type: 'exited', ...origin, reason });
  }
}
