const RESTARTS_WITHOUT_PROGRESS = 3;
const TRIES_PER_THROW = 3;

/** Any number of restarts while waves advance, three without. */
export class RestartBudget {
  private bestWork = 0;
  private restarts = 0;
  /** Counted apart from progress: other ranks may advance for ever while one keeps throwing. */
  private readonly throwsByWork = new Map<number, number>();

  noteWave(work: number): void {
    if (work <= this.bestWork) return;
    this.bestWork = work;
    this.restarts = 0;
  }

  /** Gives the reason to give up, if there is one. */
  spend(): string | undefined {
    if (++this.restarts <= RESTARTS_WITHOUT_PROGRESS) return undefined;
    return `Gave up after ${RESTARTS_WITHOUT_PROGRESS} restarts with no new wave.`;
  }

  /** `work` is how far the rank had come. Its rank is no part of the key: several may throw, and any be first. */
  spendOnThrow(work: number): string | undefined {
    const throws = (this.throwsByWork.get(work) ?? 0) + 1;
    this.throwsByWork.set(work, throws);
    return throws < TRIES_PER_THROW ? this.spend() : `Gave up after ${TRIES_PER_THROW} tries.`;
  }
}
