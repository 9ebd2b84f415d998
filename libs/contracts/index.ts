export type * from './ambient.ts';
export type * from './memory.ts';
