let originMs = -Infinity;

/** The time of day, except that it goes on from where it was when the system's clock is set back. */
export function nowMs(): number {
  // Read in this order, a delay between the two readings cannot move the origin.
  const wallMs = Date.now();
  const steadyMs = performance.now();
  originMs = Math.max(originMs, wallMs - steadyMs);
  return Math.floor(originMs + steadyMs);
}
