export { Database } from './database.ts';
export type { BranchCode, JobRecord } from './jobs.ts';
export { type FileLock, lockFile } from './lock.ts';
export type { LogBatch } from './logs.ts';
export type { Sighting } from './observations.ts';
export { mapPage, takePage } from './page.ts';
export type { Reply } from './replies.ts';
export type { WaveHeading } from './wave-writes.ts';
export type { Head, KeptWave } from './waves.ts';
