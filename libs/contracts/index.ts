export type * from './ambient.ts';
export type * from './commands.ts';
export type * from './launch.ts';
export type * from './memory.ts';
export * from './reports.ts';
export * from './requests.ts';
export * from './resources.ts';
export * from './waves.ts';
