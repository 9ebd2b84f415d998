/** 75 is EX_TEMPFAIL, which tells a batch system to try again. */
export const EXIT = { succeeded: 0, failed: 1, cancelled: 1, usage: 2, suspended: 75 } as const;

/** A command that cannot be carried out as it was given. */
export class UsageError extends Error {}
