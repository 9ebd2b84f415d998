import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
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
  const poll = () => {
    const frame = wire.poll();
    if (!frame) return false;
    const { source, region, offset, byteLength } = frame;
    const index = next(counts.received, source);
    assert.equal(offset % 8, 0);
    assert(isFrame(region.bytes.subarray(offset, offset + byteLength), byteLength, index), `frame ${index} differs`);
    frames.push([source, byteLength]);
    return true;
  };
  const nextFrame = () => {
    for (let frame = wire.poll(); ; frame = wire.poll()) {
      if (frame) return frame;
      waits.nap();
    }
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
    while (frames.length < count) if (!poll()) await waits[wait]();
    return frames.splice(0, count);
  };

  return {
    send,
    receive,
    sleep,
    nap: (timeoutMs: number) => wire.nap(timeoutMs),
    poll,
    async exchange(peers: number[], count: number) {
      for (const byteLength of randomSizes(rank + 1, count)) {
        for (const peer of peers) send(peer, byteLength);
        if (byteLength % 3 === 0) while (poll());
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
    echo(count: number) {
      for (let left = count; left > 0; left--) {
        const { source, region, offset, byteLength } = nextFrame();
        const slot = wire.reserve(source, byteLength);
        region.bytes.copy(slot.region.bytes, slot.offset, offset, offset + byteLength);
        wire.commit();
      }
    },
    sendThenSpin(peer: number, sizes: number[]) {
      for (const byteLength of sizes) send(peer, byteLength);
      for (;;);
    },
    churn(peer: number) {
      for (const byteLength of randomSizes(rank + 1, Infinity)) {
        send(peer, byteLength);
        while (poll());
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
      const { region, offset, byteLength } = nextFrame();
      return [byteLength, region.bytes[offset], region.bytes[offset + byteLength - 1]];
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
