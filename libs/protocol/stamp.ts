/** A stamp is the last wave that the sender saved, and one bit: whether it has stopped journaling that wave. */
export function stampOf(wave: number, journalStopped: boolean): number {
  return wave * 2 + Number(journalStopped);
}

export function waveOf(stamp: number): number {
  return stamp >>> 1;
}

export function hasJournalStopped(stamp: number): boolean {
  return (stamp & 1) === 1;
}
