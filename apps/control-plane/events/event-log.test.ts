import { expect, test } from 'vitest';
import type { DataDirectory } from '../storage/data-directory.ts';
import { EventLog } from './event-log.ts';

function replayed(published: number, lastEventId: string) {
  const log = new EventLog({ instance: 'now' } as DataDirectory);
  for (let attempt = 1; attempt <= published; attempt++) log.publish({ type: 'attempt', job: 'a', attempt });
  const seen: string[] = [];
  log.subscribe(
    (id, event) => seen.push(`${id} ${event.type === 'attempt' ? event.attempt : event.type}`),
    lastEventId,
  );
  return seen;
}

test('a client gets what it missed, also once the ring has wrapped', () => {
  const seen = replayed(10_005, 'now-5');
  expect([seen.length, seen[0], seen.at(-1)]).toEqual([10_000, 'now-6 6', 'now-10005 10005']);
});

test.each(['now-4', 'now-99999', 'before-10004', 'nonsense'])(
  'a client at %s is told to read everything again',
  (id) => {
    expect(replayed(10_005, id)).toEqual(['now-10005 reset']);
  },
);
