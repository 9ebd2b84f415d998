import type { Chance } from './chance.ts';
import type { Simulation } from './simulation.ts';

/** The dispatcher gives up after more restarts than this with no new wave, and rightly so. */
const CRASHES_WITHOUT_PROGRESS = 3;

/** Kills random ranks, but never so often that the job would be right to give up. */
export class Crashes {
  count = 0;
  private bestWork = 0;
  private sinceProgress = 0;
  private lastAttempt = 0;

  constructor(
    private readonly simulation: Simulation,
    private readonly chance: Chance,
  ) {}

  /** False when now is not the moment. */
  tryOne(): boolean {
    const { ledger, hosts, attempt } = this.simulation;
    const work = ledger.head === null ? 0 : ledger.waves.get(ledger.head)!.commit!.work;
    if (work > this.bestWork) {
      this.bestWork = work;
      // The dispatcher may count the last crash after the commit, though the crash came first.
      this.sinceProgress = Math.min(this.sinceProgress, 1);
    }
    if (attempt === this.lastAttempt || this.sinceProgress === CRASHES_WITHOUT_PROGRESS || hosts.length === 0)
      return false;
    if (!this.simulation.kill(this.chance.integer(0, hosts.length - 1))) return false;
    if (this.chance.happens(0.2)) this.simulation.kill(this.chance.integer(0, hosts.length - 1));
    this.lastAttempt = attempt;
    this.sinceProgress++;
    this.count++;
    return true;
  }
}
