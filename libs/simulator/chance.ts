import { RandomStream } from '#libs/runtime';

/** Keys that keep one seed's streams apart. */
export const Purpose = { world: 101, plan: 102, faults: 103 } as const;

/** Seeded choices. */
export class Chance {
  private readonly stream: RandomStream;

  constructor(...keys: number[]) {
    this.stream = new RandomStream(...keys);
  }

  fraction(): number {
    return this.stream.next();
  }

  happens(probability: number): boolean {
    return this.fraction() < probability;
  }

  /** From `least` to `most`, both included. */
  integer(least: number, most: number): number {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.integer(0, items.length - 1)];
  }

  /** Usually about `typical`, and now and then twenty times that: races live in the tail. */
  delay(typical: number): number {
    return typical * (this.happens(0.03) ? 20 : 1) * 2 * this.fraction();
  }
}
