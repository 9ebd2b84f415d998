import { closest, distance } from 'fastest-levenshtein';

/** " Did you mean …?" when one of `known` is near enough to `name` to be what was meant; otherwise nothing. */
export function suggest(name: string, known: string[]): string {
  if (known.length === 0) return '';
  const nearest = closest(name, known);
  const isNear = distance(name.toLowerCase(), nearest.toLowerCase()) <= Math.min(name.length, nearest.length) / 2;
  return isNear ? ` Did you mean "${nearest}"?` : '';
}
