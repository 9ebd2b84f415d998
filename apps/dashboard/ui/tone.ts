import type { JobStatus, Rank, WaveStatus } from '#libs/client';

/** Set as `data-tone`, it gives an element its three colours. */
export type Tone = 'accent' | 'good' | 'warn' | 'bad' | 'idle';

export type Status = JobStatus | WaveStatus | Rank['status'];

export const STATUS_TONES: Record<Status, Tone> = {
  starting: 'accent',
  running: 'accent',
  finishing: 'accent',
  succeeded: 'good',
  committed: 'good',
  recovering: 'warn',
  replaying: 'warn',
  abandoned: 'warn',
  failed: 'bad',
  damaged: 'bad',
  suspended: 'idle',
  cancelled: 'idle',
  expired: 'idle',
  stopped: 'idle',
};
