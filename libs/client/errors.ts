import type { Problem } from '#libs/contracts';

/** The control plane refused or failed a call. */
export class ApiError extends Error {
  override readonly name = 'ApiError';

  constructor(readonly problem: Problem) {
    super(problem.detail);
  }
}

/** No control plane answered. */
export class ConnectionError extends Error {
  override readonly name = 'ConnectionError';
}
