/** Notes a failure that the control plane lives through. */
export function logFailure(what: string, error: unknown): void {
  console.error(`${new Date().toISOString()} ${what}:`, error);
}
