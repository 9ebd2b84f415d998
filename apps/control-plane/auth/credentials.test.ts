import { afterEach, expect, test, vi } from 'vitest';
import { Credentials } from './credentials.ts';

const HOUR_MS = 3_600_000;
const credentials = new Credentials({ operator: 'o', viewer: 'v' });

afterEach(() => vi.useRealTimers());

test('a ticket lasts an hour, and the token that it buys a week', () => {
  vi.useFakeTimers();
  const [used, late] = [credentials.issueTicket('operator'), credentials.issueTicket('operator')];
  const { token } = credentials.redeem(used.ticket)!;
  vi.advanceTimersByTime(HOUR_MS);
  expect([credentials.redeem(late.ticket), credentials.roleOf(token)]).toEqual([undefined, 'operator']);
  vi.advanceTimersByTime(7 * 24 * HOUR_MS);
  expect(credentials.roleOf(token)).toBeUndefined();
});

test("a browser's token cannot be edited, and ends with the token that signed it", () => {
  const { ticket } = credentials.issueTicket('viewer');
  expect(credentials.roleOf(ticket)).toBeUndefined();
  const { token } = credentials.redeem(ticket)!;
  const variants = [token, token.replace('viewer', 'operator'), token.replace('.', '.9'), ''];
  expect(variants.map((variant) => credentials.roleOf(variant))).toEqual(['viewer', undefined, undefined, undefined]);
  expect(new Credentials({ operator: 'o', viewer: 'new' }).roleOf(token)).toBeUndefined();
});
