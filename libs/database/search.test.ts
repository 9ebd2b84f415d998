import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Page } from '#libs/contracts';
import { JOB, PAGE, PULSE, commitOf, openWithJob } from './history.fixture.ts';

const ALL = { lines: Number.MAX_SAFE_INTEGER, bytes: Infinity };
const text = (maxLength: number) => fc.string({ unit: fc.constantFrom(...Array.from('aAbB%_!é É😀1')), maxLength });
const fold = (line: string) => line.replaceAll(/[A-Z]/g, (capital) => capital.toLowerCase());
const maybe = <Value>(arbitrary: fc.Arbitrary<Value>) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const paging = { order: fc.constantFrom('asc' as const, 'desc' as const), limit: fc.integer({ min: 20, max: 700 }) };

function readAll<Item>(read: (cursor: number | undefined) => Page<Item>) {
  const pages = [read(undefined)];
  while (pages.at(-1)!.next !== null) pages.push(read(Number(pages.at(-1)!.next)));
  return { items: pages.flatMap(({ items }) => items), pageCount: pages.length };
}

function batchOf(lines: string[]) {
  return { rank: 0, attempt: 1, stream: 'stdout' as const, atMs: 1, lines };
}

test('filtered logs are those that a plain scan finds', async () => {
  const database = await openWithJob();
  const batches = fc
    .sample(fc.array(text(9), { maxLength: 150, size: 'max' }), { seed: 1, numRuns: 50 })
    .map((lines, at) => ({
      ...batchOf(lines),
      rank: at % 7,
      attempt: 1 + (at >> 4),
      stream: at === 30 ? ('stderr' as const) : ('stdout' as const),
    }));
  await Promise.all(batches.map((batch) => database.write('appendLogs', { job: JOB, batches: [batch], kept: ALL })));
  const stored = batches
    .flatMap(({ lines, ...origin }) => lines.map((line) => ({ ...origin, line })))
    .map((line, at) => ({ ...line, id: at + 1 }));
  const stream = maybe(fc.constantFrom('stdout' as const, 'stderr' as const));
  const piece = fc.constantFrom(...stored).map(({ line }) => fold(line));
  const queries = fc.record({
    ...paging,
    rank: maybe(fc.nat(7)),
    attempt: maybe(fc.nat(4)),
    stream,
    search: maybe(fc.oneof(text(4), piece)),
  });
  const property = fc.property(queries, (query) => {
    const wanted = stored.filter(
      (line) =>
        (['rank', 'attempt', 'stream'] as const).every((key) => (query[key] ?? line[key]) === line[key]) &&
        fold(line.line).includes(fold(query.search ?? '')),
    );
    const { items } = readAll((cursor) => database.logs.list(JOB, { ...query, cursor }));
    expect(items.map(({ id }) => id)).toEqual(
      (query.order === 'asc' ? wanted : wanted.toReversed()).map(({ id }) => id),
    );
  });
  fc.assert(property, { seed: 2, numRuns: 150 });
});

test('filtered output is what a plain scan finds', async () => {
  const database = await openWithJob();
  const values = fc.sample(text(9), { seed: 3, numRuns: 2500 }).map((value) => JSON.stringify(value));
  await database.write('commitWave', {
    ...commitOf(1),
    output: [0, 1].map((rank) => ({ rank, firstIndex: 0, values })),
  });
  const stored = [0, 1].flatMap((rank) => values.map((value) => ({ rank, value })));
  const property = fc.property(fc.record({ ...paging, rank: maybe(fc.nat(2)), search: maybe(text(4)) }), (query) => {
    const wanted = stored.filter(
      ({ rank, value }) => (query.rank ?? rank) === rank && fold(value).includes(fold(query.search ?? '')),
    );
    const { items } = readAll((cursor) => database.output.list(JOB, 1, { ...query, cursor }));
    const spell = ({ rank, value }: (typeof stored)[number]) => rank + value;
    expect(items.map(spell)).toEqual((query.order === 'asc' ? wanted : wanted.toReversed()).map(spell));
  });
  fc.assert(property, { seed: 4, numRuns: 40 });
});

test.each(['asc', 'desc'] as const)('a long search in %s order comes in parts, and misses nothing', async (order) => {
  const database = await openWithJob();
  const lines = Array.from({ length: 4000 }, (_, at) => `"${at % 1999 === 0 ? 'yz' : ''}${'x'.repeat(2000)}"`);
  await database.write('appendLogs', { job: JOB, batches: [batchOf(lines)], kept: ALL });
  await database.write('commitWave', { ...commitOf(1), output: [{ rank: 0, firstIndex: 0, values: lines }] });
  const query = { ...PAGE, order, search: 'yz' };
  for (const { items, pageCount } of [
    readAll((cursor) => database.logs.list(JOB, { ...query, cursor })),
    readAll((cursor) => database.output.list(JOB, 1, { ...query, cursor })),
  ]) {
    expect(items.map(({ id }) => id)).toEqual(order === 'asc' ? [1, 2000, 3999] : [3999, 2000, 1]);
    expect(pageCount).toBeGreaterThan(2);
  }
});

test('logs past the limit in bytes go, oldest first', async () => {
  const database = await openWithJob();
  const batches = [batchOf(Array.from({ length: 3000 }, () => 'é'.repeat(50)))];
  await database.write('appendLogs', { job: JOB, batches, kept: { ...ALL, bytes: 100_000 } });
  const { items } = readAll((cursor) => database.logs.list(JOB, { ...PAGE, cursor }));
  expect([items.length, items.at(-1)!.id]).toEqual([952, 3000]);
});

test('samples stay bounded, with the first, the newest and an even spread between', async () => {
  const database = await openWithJob();
  const sample = { atMs: 0, attempt: 1, progress: null, stepsPerSecond: null, gauges: {} };
  await Promise.all(
    Array.from({ length: 2500 }, (_, step) =>
      database.write('addSample', { job: JOB, sample: { ...sample, step }, pulse: PULSE }),
    ),
  );
  const steps = database.observations.samples(JOB).map((json) => JSON.parse(json).step);
  expect(steps).toEqual(
    Array.from({ length: 2500 }, (_, step) => step).filter((step) => step >= 2200 || step % 8 === 0),
  );
});
