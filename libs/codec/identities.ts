/** Searching a list this short is quicker than hashing. */
const LISTED_OBJECTS = 16;
/** A V8 Map holds at most 2^24 entries. */
const MAP_ENTRIES = 2 ** 23;

/** Numbers the objects of one value in the order they are met. */
export class Identities {
  private count = 0;
  private readonly listed = Array.from<object | undefined>({ length: LISTED_OBJECTS });
  private maps: Map<object, number>[] | undefined;

  clear(): void {
    for (let i = Math.min(this.count, LISTED_OBJECTS) - 1; i >= 0; i--) this.listed[i] = undefined;
    this.count = 0;
    this.maps = undefined;
  }

  /** The number of an object met before. A new object gets the next number, and the answer is `undefined`. */
  meet(object: object): number | undefined {
    const { count, listed } = this;
    for (let i = Math.min(count, LISTED_OBJECTS) - 1; i >= 0; i--) if (listed[i] === object) return i;
    if (count < LISTED_OBJECTS) {
      listed[count] = object;
    } else {
      const maps = (this.maps ??= [new Map()]);
      for (const map of maps) {
        const number = map.get(object);
        if (number !== undefined) return number;
      }
      if (maps[maps.length - 1].set(object, count).size === MAP_ENTRIES) maps.push(new Map());
    }
    this.count = count + 1;
    return undefined;
  }
}
