/** Looks up a problem class by the name that the user gave. */
export function chooseClass<Problem>(classes: Record<string, Problem>, name: string): Problem {
  if (Object.hasOwn(classes, name.toUpperCase())) return classes[name.toUpperCase()];
  throw new RangeError(`class must be one of ${Object.keys(classes).join(', ')}, but is "${name}"`);
}

/** The rank's share of `count` items, from `first` up to but not including `end`. */
export function shareOf(count: number, rank: number, size: number): { first: number; end: number } {
  return { first: Math.floor((count * rank) / size), end: Math.floor((count * (rank + 1)) / size) };
}
