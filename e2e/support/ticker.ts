import { program } from './index.ts';

export const TICKER = program('ticker.ts');

/** What the ticker emits in the steps from `first` up to `end`. */
export function ticks(first: number, end: number, label = 'tick'): { label: string; step: number }[] {
  return Array.from({ length: end - first }, (_, offset) => ({ label, step: first + offset }));
}
