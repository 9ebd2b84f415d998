export { DamagedChunkError } from './chunk.ts';
export { ChunkStore } from './store.ts';
