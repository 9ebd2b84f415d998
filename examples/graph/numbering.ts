import type { Id } from './cells.ts';

/** Numbers sparse ids 0, 1, 2, … as they first appear. A `Map` would be slower, and stops at 2^24 entries. */
export class Numbering {
  count = 0;
  /** By vertex, its id, or for a long id -1 minus its place in `longIds`. */
  private keys = new Float64Array(512);
  /** An open hash table of pairs: a key, and its vertex plus 1. It is at most half full. */
  private slots = new Float64Array(4 * this.keys.length);
  /** Keeps the compiler from dropping the reads in `prefetch`. */
  private readonly touched = new Float64Array(1);
  private readonly longIds: string[] = [];
  private readonly longKeys = new Map<string, number>();

  /** -1 for an id that was never added. */
  find(id: Id): number {
    const key = typeof id === 'number' ? id : this.longKeys.get(id);
    return key === undefined ? -1 : this.slots[this.slotOf(key) + 1] - 1;
  }

  /** Gives a new id the next number. */
  add(id: Id): number {
    if (this.count === this.keys.length) this.grow();
    const key = typeof id === 'number' ? id : -this.longIds.push(id);
    if (typeof id === 'string') this.longKeys.set(id, key);
    this.keys[this.count] = key;
    this.insert(this.count);
    return this.count++;
  }

  idOf(vertex: number): Id {
    const key = this.keys[vertex];
    return key >= 0 ? key : this.longIds[-1 - key];
  }

  hasSmallerId(vertex: number, other: number): boolean {
    const [id, otherId] = [this.idOf(vertex), this.idOf(other)];
    return typeof id === 'number' && typeof otherId === 'number' ? id < otherId : BigInt(id) < BigInt(otherId);
  }

  /** Touches the ids' slots in a loop without waits, which brings them into the processor's cache side by side. */
  prefetch(ids: readonly Id[]): void {
    let sum = 0;
    for (const id of ids) if (typeof id === 'number') sum += this.slots[this.homeOf(id)];
    this.touched[0] += sum;
  }

  private homeOf(key: number): number {
    const mixed = Math.imul(key ^ Math.imul(key / 2 ** 32, 0x85ebca6b), 0x9e3779b1);
    const mask = this.slots.length - 2;
    return (Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> Math.clz32(mask)) & mask;
  }

  private slotOf(key: number): number {
    const { slots } = this;
    let slot = this.homeOf(key);
    while (slots[slot + 1] !== 0 && slots[slot] !== key) slot = (slot + 2) & (slots.length - 2);
    return slot;
  }

  private insert(vertex: number): void {
    const slot = this.slotOf(this.keys[vertex]);
    this.slots[slot] = this.keys[vertex];
    this.slots[slot + 1] = vertex + 1;
  }

  private grow(): void {
    const keys = new Float64Array(2 * this.count);
    keys.set(this.keys);
    this.keys = keys;
    this.slots = new Float64Array(4 * keys.length);
    for (let vertex = 0; vertex < this.count; vertex++) this.insert(vertex);
  }
}
