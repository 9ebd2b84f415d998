/** Runs tasks with the same key one after another. */
export class Turns {
  private readonly lasts = new Map<string, Promise<unknown>>();

  /** `onIdle` is called whenever the last task of all has ended. */
  constructor(private readonly onIdle?: () => void) {}

  get idle(): boolean {
    return this.lasts.size === 0;
  }

  take<Result>(key: string, task: () => Promise<Result>): Promise<Result> {
    const result = (this.lasts.get(key) ?? Promise.resolve()).then(task);
    const last = Promise.allSettled([result]).then((): void => {
      if (this.lasts.get(key) === last) this.lasts.delete(key);
      if (this.idle) this.onIdle?.();
    });
    this.lasts.set(key, last);
    return result;
  }
}
