import type { Rank } from '#libs/client';
import type { Tone } from '../ui/tone.ts';

/** A dozen heartbeats. */
const SILENT_MS = 3000;

export function isSilent({ silentMs }: Rank): boolean {
  return (silentMs ?? 0) > SILENT_MS;
}

export function concernAbout(rank: Rank): { tone: Tone; label: string } | undefined {
  if (isSilent(rank)) return { tone: 'bad', label: 'Silent' };
  return rank.straggler ? { tone: 'warn', label: 'Straggler' } : undefined;
}

/** Lately while the rank runs, and else over its last attempt. */
export function computingShare({ waitingShare, computingMs, waitingMs }: Rank): number | null {
  if (waitingShare !== null) return 1 - waitingShare;
  return computingMs + waitingMs > 0 ? computingMs / (computingMs + waitingMs) : null;
}
