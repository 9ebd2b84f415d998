import type { FailureKind } from '#libs/contracts';

/** Ends the attempt for a reason that is not an exception of the program's own. */
export class Failure extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
  ) {
    super(message);
  }
}
