export { DamagedChunkError, loadHash } from './chunk.ts';
export { ChunkStore } from './store.ts';
