/** A queue whose `shift` takes constant time, which an array's does not once it is long. */
export class Fifo<Item> {
  private items: (Item | undefined)[] = [];
  private head = 0;

  get size(): number {
    return this.items.length - this.head;
  }

  get first(): Item | undefined {
    return this.head < this.items.length ? this.items[this.head] : undefined;
  }

  push(item: Item): void {
    this.items.push(item);
  }

  shift(): Item | undefined {
    if (this.size === 0) return undefined;
    const item = this.items[this.head];
    this.items[this.head++] = undefined;
    if (this.head >= 64 && this.head >= this.size) {
      this.items = this.items.slice(this.head);
      this.head = 0;
    }
    return item;
  }
}
