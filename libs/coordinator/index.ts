export type { RankView } from './attempt.ts';
export { Dispatcher } from './dispatcher.ts';
export type * from './types.ts';
