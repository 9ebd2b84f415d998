import { describe, expect, test } from 'vitest';
import { ANY } from '#libs/sdk';
import { simulate } from '#libs/testing';
import { errorOf, onRanks } from './ranks.fixture.ts';

/** What rank 1 makes of the messages that rank 0 sends, each as [data, tag]. */
async function receiving(messages, receive) {
  const send = (comm) => Promise.all(messages.map(([data, tag]) => comm.send(1, data, tag)));
  return (await onRanks(2, (comm) => (comm.rank === 0 ? send(comm) : receive(comm))))[1];
}

test('messages from one sender keep their order, and tags choose among them', async () => {
  const got = await receiving(
    [
      ['a', 1],
      ['b', '1'],
      ['c', 1],
      ['d', 2 ** 40],
    ],
    async (comm) => [await comm.recv(0, 2 ** 40), await comm.recv(ANY, '1'), await comm.recv(), await comm.recv(0)],
  );
  expect(got.map(({ source, tag, data }) => [source, tag, data])).toEqual([
    [0, 2 ** 40, 'd'],
    [0, '1', 'b'],
    [0, 1, 'a'],
    [0, 1, 'c'],
  ]);
});

test('receives match in the order posted', async () => {
  const got = await receiving([['a'], ['b'], ['c']], (comm) =>
    Promise.all([comm.recv(), comm.recv(0, 0), comm.recv(ANY, 0)]),
  );
  expect(got.map(({ data }) => data)).toEqual(['a', 'b', 'c']);
});

test('data is captured at the call, also for oneself', async () => {
  const [got] = await onRanks(1, async (comm) => {
    const data = { cells: Float64Array.of(1, 2) };
    const sent = comm.send(0, data);
    data.cells.fill(9);
    await sent;
    return (await comm.recv(0)).data;
  });
  expect(got).toEqual({ cells: Float64Array.of(1, 2) });
});

test("a collective's messages never match a program's receive", async () => {
  const got = await onRanks(2, async (comm) => {
    const anything = comm.recv();
    await comm.allreduce(1, 'sum');
    await comm.send(1 - comm.rank, 'mine');
    return (await anything).data;
  });
  expect(got).toEqual(['mine', 'mine']);
});

test('ranks that each send far more than the window before receiving do not deadlock', async () => {
  const got = await onRanks(2, async (comm) => {
    for (let count = 0; count < 8; count++) await comm.send(1 - comm.rank, new Uint8Array(600_000).fill(count));
    const firsts = [];
    for (let count = 0; count < 8; count++) firsts.push((await comm.recv()).data[0]);
    return firsts.join('');
  });
  expect(got).toEqual(['01234567', '01234567']);
});

test('a fast sender stays within a window of a slow receiver', async () => {
  const progress = { sent: 0, received: 0, lead: 0 };
  const step = async ({ comm }) => {
    if (comm.rank === 0) {
      for (; progress.sent < 300; progress.sent++) await comm.send(1, new Uint8Array(100_000));
      return 'done';
    }
    // It only takes what is already there, so that it is never blocked.
    if (progress.sent > progress.received + 5 || progress.sent === 300) {
      await comm.recv(0);
      progress.lead = Math.max(progress.lead, progress.sent - ++progress.received);
    }
    return progress.received === 300 ? 'done' : undefined;
  };
  await simulate({ step }, { ranks: 2 });
  expect(progress.lead).toBeLessThan(25);
});

test('ranks that each send more than a blocked rank takes on at first do not deadlock either', async () => {
  const block = new Uint8Array(2 ** 23);
  const got = await onRanks(2, async (comm) => {
    for (let count = 0; count < 12; count++) await comm.send(1 - comm.rank, block);
    let byteLength = 0;
    for (let count = 0; count < 12; count++) byteLength += (await comm.recvInto(block)).length;
    return byteLength / 2 ** 20;
  });
  expect(got).toEqual([96, 96]);
});

test("back-pressure passes through a pipeline's middle stage", async () => {
  const block = new Uint8Array(2 ** 22);
  const moved = [0, 0, 0];
  let backlog = 0;
  const step = async ({ comm, step: index }) => {
    // The last stage dawdles for many steps over each message.
    if (comm.rank === 2 && (index % 200 > 0 || moved[1] === moved[2])) return undefined;
    if (comm.rank > 0) await comm.recvInto(block, comm.rank - 1);
    if (comm.rank < 2) await comm.send(comm.rank + 1, block);
    backlog = Math.max(backlog, moved[0] - moved[1]);
    return ++moved[comm.rank] === 40 ? 'done' : undefined;
  };
  await simulate({ step }, { ranks: 3 });
  expect(backlog).toBeGreaterThan(4);
  expect(backlog).toBeLessThan(20);
});

test('a probe describes a message and leaves it, and polling lets one arrive', async () => {
  const got = await receiving([[new Float64Array(10), 'cells']], async (comm) => {
    let found;
    while (!(found = await comm.probe()));
    return [
      found,
      await comm.probe(0, 'other'),
      await comm.recvInto(new Float64Array(found.byteLength / 8), 0, 'cells'),
    ];
  });
  expect(got).toEqual([
    { source: 0, tag: 'cells', byteLength: 80 },
    undefined,
    { source: 0, tag: 'cells', length: 10 },
  ]);
});

test('recvInto refuses another type or too small a buffer, and consumes the message', async () => {
  const got = await receiving([[Int32Array.of(1)], [Float64Array.of(1, 2, 3)], [Float64Array.of(7)]], async (comm) => {
    const buffer = new Float64Array(2);
    const errors = [await errorOf(() => comm.recvInto(buffer, 0)), await errorOf(() => comm.recvInto(buffer, 0))];
    await comm.recvInto(buffer, 0);
    return [...errors, buffer];
  });
  expect(got).toEqual([
    expect.stringMatching(/Int32Array.*Float64Array|Float64Array.*Int32Array/),
    expect.stringMatching(/3.*2|2.*3/),
    Float64Array.of(7, 0),
  ]);
});

test('calls to and from nobody resolve at once', async () => {
  const [got] = await onRanks(1, (comm) =>
    Promise.all([
      comm.send(null, 1),
      comm.sendrecv(null, 1, null, 'edge'),
      comm.recvInto(new Int8Array(1), null),
      comm.probe(null),
    ]),
  );
  expect(got).toEqual([
    undefined,
    { source: null, tag: 'edge', data: undefined },
    { source: null, tag: 0, length: 0 },
    undefined,
  ]);
});

describe('a receive with a signal', () => {
  test('rejects with its reason, and takes no message', async () => {
    const [got] = await onRanks(1, async (comm) => {
      const controller = new AbortController();
      const aborted = errorOf(() => comm.recv(0, 0, { signal: controller.signal }));
      controller.abort(new Error('enough'));
      await comm.send(0, 'later');
      return [
        await aborted,
        await errorOf(() => comm.recv(0, 0, { signal: controller.signal })),
        (await comm.recv()).data,
      ];
    });
    expect(got).toEqual(['enough', 'enough', 'later']);
  });

  test('is no deadlock while its timeout runs', async () => {
    const got = await onRanks(2, (comm) => errorOf(() => comm.recv(ANY, ANY, { signal: AbortSignal.timeout(300) })));
    expect(got).toEqual([expect.stringMatching(/timeout/), expect.stringMatching(/timeout/)]);
  });
});

test.each([
  [(comm) => comm.send(2, 1), 'send: the destination must be a rank from 0 to 1, but is 2.'],
  [(comm) => comm.send(undefined, 1), 'but is undefined. Use null for nobody.'],
  [(comm) => comm.send(ANY, 1), 'but is ANY'],
  [(comm) => comm.send('1', 1), "but is '1'"],
  [(comm) => comm.recv(undefined), 'recv: the source must be'],
  [(comm) => comm.recv(-1), 'but is -1'],
  [(comm) => comm.send(0, 1, -1), 'a tag must be a non-negative integer'],
  [(comm) => comm.send(0, 1, 'x'.repeat(201)), 'at most 200 characters'],
  [(comm) => comm.send(0, { cells: [() => {}] }), 'message.cells[0] is a function'],
  [(comm) => comm.send(0, comm), 'message is'],
  [(comm) => comm.sendrecv(0, 1, 5), 'sendrecv: the source must be'],
  [(comm) => comm.recvInto([], 0), 'the buffer must be a typed array'],
])('%s rejects, and sends nothing', async (call, expected) => {
  const [error] = await onRanks(2, (comm) => call(comm).catch(({ message }) => message));
  expect(error).toContain(expected);
});

test('a hundred thousand waiting messages and ten thousand waiting receives match in any order', async () => {
  const [got] = await onRanks(1, async (comm) => {
    let sum = 0;
    for (let tag = 0; tag < 100_000; tag++) void comm.send(0, tag, tag);
    for (let tag = 99_999; tag >= 0; tag--) sum += (await comm.recv(0, tag)).data - tag;
    const receives = Array.from({ length: 10_000 }, (_, tag) => comm.recv(ANY, tag));
    for (let tag = 9999; tag >= 0; tag--) void comm.send(0, tag, tag);
    return [sum, (await Promise.all(receives)).every(({ data }, tag) => data === tag)];
  });
  expect(got).toEqual([0, true]);
});
