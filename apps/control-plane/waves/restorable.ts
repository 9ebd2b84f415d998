import type { Wave } from '#libs/contracts';
import type { BranchCode } from '#libs/database';

/** Arithmetic differs between Node majors and between architectures. */
export const PLATFORM = `Node ${process.versions.node.split('.')[0]} on ${process.arch}`;

/** All that decides what a replay computes. */
export type Computation = Pick<BranchCode, 'bundle' | 'args'> & { readonly platform: string };

/** Why a wave holds nothing to restore, if that is so. */
export function whyNotCommitted({ wave, status, reason }: Wave): string | undefined {
  switch (status) {
    case 'committed':
      return undefined;
    case 'running':
      return `Wave ${wave} has not been committed yet.`;
    case 'expired':
      return `Wave ${wave} has expired, and its state is gone. Pin a wave to keep it.`;
    default:
      return `Wave ${wave} ${status === 'damaged' ? 'is' : 'was'} ${status} (${reason?.split('\n')[0]}).`;
  }
}

/** A wave that is not exact is restored by a replay, which must compute what the first run did. */
export function whyNotReplayable({ wave, exact }: Wave, then: Computation, now: Computation): string | undefined {
  const changes = [
    then.bundle !== now.bundle && 'other code',
    then.args !== now.args && 'other arguments',
    then.platform !== now.platform && `${now.platform} (it was taken with ${then.platform})`,
  ].filter((change): change is string => change !== false);
  if (exact || changes.length === 0) return undefined;
  return `Wave ${wave} is not exact, so it cannot go on with ${changes.join(' or ')}. Restart from an exact wave.`;
}
