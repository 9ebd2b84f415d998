import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
import type { Region } from '#libs/contracts';
import { fillFrame, isFrame, randomSizes } from './frames.fixture.ts';
import type { WorkerWire } from './index.ts';

const HOUR_MS = 3_600_000;

/** What a test can ask a rank's Worker to do. */
export function programs(wire: WorkerWire, rank: number) {
  const counts = { sent: new Map<number, number>(), received: new Map<number, number>() };
  const next = (counter: Map<number, number>, peer: number) => {
    counter.set(peer, (counter.get(peer) ?? 0) + 1);
    return counter.get(peer)!;
  };
  const frames: [source: number, byteLength: number][] = [];
  const sink = {
    onFrame(source: number, region: Region, offset: number, byteLength: number) {
      const index = next(counts.received, source);
      assert.equal(offset % 8, 0);
      assert(isFrame(region.bytes.subarray(offset, offset + byteLength), byteLength, index), `frame ${index} differs`);
      frames.push([source, byteLength]);
    },
  };
  const send = (peer: number, byteLength: number) => {
    const { region, offset } = wire.reserve(peer, byteLength);
    fillFrame(region, offset, byteLength, next(counts.sent, peer));
    wire.commit();
  };
  const sleep = () => new Promise<void>((resolve) => wire.sleep(resolve));
  const waits = {
    nap: () => assert(wire.nap(HOUR_MS)),
    sleep,
    yield: () => wire.yieldCpu(),
    async napWhileArmed() {
      const sleeping = sleep();
      wire.nap(Math.random() * 0.05);
      await sleeping;
    },
  };
  type Wait = keyof typeof waits;
  const receive = async (count: number, wait: Wait = 'nap') => {
    while (frames.length < count) if (!wire.poll(sink)) await waits[wait]();
    return frames.splice(0, count);
  };

  return {
    send,
    receive,
    sleep,
    nap: (timeoutMs: number) => wire.nap(timeoutMs),
    poll: () => wire.poll(sink),
    async exchange(peers: number[], count: number) {
      for (const byteLength of randomSizes(rank + 1, count)) {
        for (const peer of peers) send(peer, byteLength);
        if (byteLength % 3 === 0) while (wire.poll(sink));
      }
      return receive(peers.length * count);
    },
    async rally(peer: number, rounds: number, wait: Wait) {
      for (let round = 0; round < rounds; round++) {
        if (rank < peer) send(peer, 8);
        await receive(1, wait);
        if (rank > peer) send(peer, 8);
      }
      return counts.received.get(peer);
    },
    echoFromSink(count: number) {
      const echo = {
        onFrame(source: number, region: Region, offset: number, byteLength: number) {
          const slot = wire.reserve(source, byteLength);
          region.bytes.copy(slot.region.bytes, slot.offset, offset, offset + byteLength);
          wire.commit();
          count--;
        },
      };
      while (count > 0) if (!wire.poll(echo)) waits.nap();
    },
    sendThenSpin(peer: number, sizes: number[]) {
      for (const byteLength of sizes) send(peer, byteLength);
      for (;;);
    },
    churn(peer: number) {
      for (const byteLength of randomSizes(rank + 1, Infinity)) {
        send(peer, byteLength);
        while (wire.poll(sink));
        if (byteLength % 50 === 0) wire.nap(1);
      }
    },
    /** Sends a frame that is marked only at its ends, so that a huge one costs little. */
    sendMarked(peer: number, byteLength: number) {
      const { region, offset } = wire.reserve(peer, byteLength);
      region.bytes[offset] = 1;
      region.bytes[offset + byteLength - 1] = 2;
      wire.commit();
    },
    receiveMarked() {
      let marks: number[] = [];
      const onFrame = (_: number, { bytes }: Region, offset: number, byteLength: number) => {
        marks = [byteLength, bytes[offset], bytes[offset + byteLength - 1]];
      };
      while (!wire.poll({ onFrame })) waits.nap();
      return marks;
    },
    async sleepTwice() {
      const called: string[] = [];
      wire.sleep(() => called.push('first'));
      await new Promise<void>((resolve) => wire.sleep(() => resolve(void called.push('second'))));
      await delay(1);
      return called;
    },
    armSleep: () => wire.sleep(() => {}),
  };
}

export type Programs = ReturnType<typeof programs>;
