/** As many as libuv has threads. More gain nothing, and would put more hashing into one turn of the event loop. */
const LANE_COUNT = 4;

/**
 * Runs `task` for each index below `count`, a few at a time; a lane runs one task at once. A failure stops new tasks,
 * and is thrown when the running ones have ended, so that no I/O outlives the call.
 */
export async function runInLanes(count: number, task: (index: number, lane: number) => Promise<void>): Promise<void> {
  const failures: unknown[] = [];
  let nextIndex = 0;
  async function runLane(lane: number): Promise<void> {
    try {
      while (nextIndex < count && failures.length === 0) await task(nextIndex++, lane);
    } catch (error) {
      failures.push(error);
    }
  }
  await Promise.all(Array.from({ length: LANE_COUNT }, (_, lane): Promise<void> => runLane(lane)));
  if (failures.length > 0) throw failures[0];
}
