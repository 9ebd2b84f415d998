import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { job, openAll, startRank, until } from './cluster.fixture.ts';
import { openTransport } from './index.ts';
import { greet } from './tcp-handshake.ts';

function dial(address: string) {
  const socket = connect(Number(address.split(':')[1]), '127.0.0.1').on('error', () => {});
  onTestFinished(() => void socket.destroy());
  return socket;
}

const closing = (socket: Socket) => new Promise((resolve) => socket.resume().on('close', resolve));

async function startPair() {
  const ranks = [startRank(), startRank()];
  const addresses = await openAll('tcp', ranks);
  for (const { call } of ranks) await call('start', addresses);
  return { ranks, addresses };
}

test('garbage and crowds of silent connections are dropped, and the job goes on', async () => {
  const { ranks, addresses } = await startPair();
  await closing(dial(addresses[1]).end('GET / HTTP/1.1\r\n\r\n'));
  const noisy = dial(addresses[1]);
  noisy.write(Buffer.alloc(100_000, 0xff));
  await closing(noisy);
  const oldest = dial(addresses[1]);
  await once(oldest, 'data');
  const dropped = closing(oldest);
  for (let count = 0; count < 140; count++) await once(dial(addresses[1]), 'data');
  await dropped;
  expect(await Promise.all(ranks.map(({ call }, rank) => call('rally', 1 - rank, 5, 'nap')))).toEqual([5, 5]);
  expect(ranks[1].broken).toEqual([]);
});

test('a silent connection is dropped in time', async () => {
  const service = await openTransport({ ...job, kind: 'tcp', rank: 0, size: 2, onBroken: () => {} });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => {
    vi.useRealTimers();
    service.close();
  });
  const silent = dial(service.address);
  await once(silent, 'data');
  vi.advanceTimersByTime(30_000);
  await closing(silent);
  expect(silent.readableEnded).toBe(true);
});

test('an absurd length breaks the channel and allocates nothing', async () => {
  const { ranks, addresses } = await startPair();
  const socket = dial(addresses[1]);
  await greet(socket, { ...job, rank: 0, size: 2 }, 1);
  socket.write(Buffer.alloc(8, 0xff));
  await until(() => expect(ranks[1].broken).toEqual([{ peer: 0, reason: expect.stringMatching('4294967295 bytes') }]));
  expect(await ranks[1].call('poll')).toBe(false);
});

test('a second channel from one rank, or one from no rank, is dropped', async () => {
  const { ranks, addresses } = await startPair();
  await ranks[0].call('send', 1, 8);
  await ranks[1].call('receive', 1);
  for (const rank of [0, 1, 2]) {
    const socket = dial(addresses[1]);
    await greet(socket, { ...job, rank, size: 2 }, 1).catch(() => {});
    await closing(socket.end(Buffer.alloc(8)));
  }
  await ranks[0].call('send', 1, 5);
  expect(await ranks[1].call('receive', 1)).toEqual([[0, 5]]);
  expect(ranks[1].broken).toEqual([]);
});

test('a listener that cannot prove itself gets neither frames nor the secret', async () => {
  const received: Buffer[] = [];
  const server = createServer((socket) => {
    socket.on('data', (chunk) => received.push(chunk)).write(Buffer.alloc(16 + 32));
    server.close();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const closed = once(server, 'close');
  const { call, broken } = startRank();
  const address = await call('open', { ...job, kind: 'tcp', rank: 0, size: 2 });
  await call('start', [address, `127.0.0.1:${(server.address() as AddressInfo).port}`]);
  await call('send', 1, 1000);
  await closed;
  await until(() => expect(broken).toEqual([{ peer: 1, reason: expect.stringMatching('another job') }]));
  expect(Buffer.concat(received).length).toBeLessThanOrEqual(52);
  expect(Buffer.concat(received).includes(job.secret)).toBe(false);
});
