export { ProgramAmbient } from './ambient.ts';
export type { Host, PollResult, SavedRank, WaveStore } from './host.ts';
export { RandomStream } from './random.ts';
export { Rank } from './rank.ts';
export { protocols, type ProtocolFactory } from '#libs/protocol';
