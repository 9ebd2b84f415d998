import { expect, test, vi } from 'vitest';
import { nowMs } from './clock.ts';

test('the clock goes on when the time of day is set back, and follows it forward', () => {
  const readings = [
    [9000, 0],
    [2000, 10],
    [2010, 20],
    [20_000, 30],
  ].map(([wallMs, steadyMs]) => {
    vi.spyOn(Date, 'now').mockReturnValue(wallMs);
    vi.spyOn(performance, 'now').mockReturnValue(steadyMs);
    return nowMs();
  });
  vi.restoreAllMocks();
  expect(readings).toEqual([9000, 9010, 9020, 20_000]);
});
