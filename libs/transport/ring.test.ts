import fc from 'fast-check';
import { expect, test } from 'vitest';
import { regionOf } from '#libs/codec';
import type { Region } from '#libs/contracts';
import { fillFrame, isFrame } from './frames.fixture.ts';
import { Inbox } from './inbox.ts';
import { Mailbox, mailboxBytes } from './mailbox.ts';
import { FIRST_RING_BYTES, RingReader, RingWriter } from './ring.ts';
import { RecordAssembler } from './tcp-records.ts';

const MiB = 2 ** 20;

function channel() {
  const unread: Region[] = [];
  const ringSizes: number[] = [];
  const writer = new RingWriter({
    next(byteLength) {
      ringSizes.push(byteLength);
      unread.push(regionOf(new ArrayBuffer(byteLength)));
      return unread.at(-1)!;
    },
  });
  const rings = { next: () => unread.shift()! };
  let reader: RingReader | undefined;
  let sentCount = 0;
  return {
    writer,
    rings,
    ringSizes,
    reader: () => (reader ??= new RingReader(0, rings)),
    send: (byteLength: number) => {
      writer.reserve(byteLength);
      fillFrame(writer.region, writer.offset, byteLength, sentCount++);
      writer.commit();
    },
  };
}

/** Checks each frame's content, and collects the lengths. */
function checker() {
  const lengths: number[] = [];
  const check = ({ region: { bytes }, offset, byteLength }) => {
    if (offset % 8 !== 0 || !isFrame(bytes.subarray(offset, offset + byteLength), byteLength, lengths.length)) {
      throw new Error(`frame ${lengths.length} is damaged`);
    }
    lengths.push(byteLength);
  };
  const read = (reader: RingReader, count = Infinity) => {
    for (; count > 0 && reader.hasFrame(); count--) check(reader.take());
  };
  return { lengths, read };
}

// Near-equal parts of a first ring make records end right at the reader or at the ring's end.
const nearPart = fc
  .tuple(fc.constantFrom(1, 2, 3, 4, 8), fc.integer({ min: -40, max: 8 }))
  .map(([parts, change]) => Math.floor((FIRST_RING_BYTES - 256) / parts) + change);
const length = fc.oneof(fc.nat(40), fc.nat(9000), nearPart);

test('frames stay whole and in order through wraps, growth, shrinking and abandoned reservations', () => {
  const step = fc.oneof(
    { weight: 40, arbitrary: fc.record({ send: length }) },
    { weight: 40, arbitrary: fc.record({ read: fc.nat(4) }) },
    { weight: 6, arbitrary: fc.record({ abandon: length }) },
    { weight: 6, arbitrary: fc.record({ trim: fc.nat(5) }) },
    { weight: 1, arbitrary: fc.record({ send: fc.constant(5 * MiB) }) },
  );
  let shrinkCount = 0;
  fc.assert(
    fc.property(fc.array(step, { maxLength: 120, size: 'max' }), (steps) => {
      const { writer, reader, send } = channel();
      const { lengths, read } = checker();
      for (const step of steps) {
        if ('send' in step) send(step.send);
        else if ('read' in step) read(reader(), step.read);
        else if ('trim' in step) for (let left = step.trim; left > 0; left--) shrinkCount += Number(writer.trim());
        else {
          writer.reserve(step.abandon);
          writer.region.bytes.fill(0xff, writer.offset, writer.offset + step.abandon);
        }
      }
      read(reader());
      expect(lengths).toEqual(steps.flatMap((step) => ('send' in step ? [step.send] : [])));
    }),
    { seed: 1, numRuns: 300 },
  );
  expect(shrinkCount).toBeGreaterThan(10);
});

test('a jump is seen however closely the writer has come up behind the reader', () => {
  for (let lastBytes = 19_960; lastBytes <= 20_040; lastBytes += 8) {
    const { reader, send } = channel();
    const { lengths, read } = checker();
    const sizes = [20_000, 40_000, lastBytes, 0, 0, 0, 100];
    send(sizes[0]);
    read(reader());
    sizes.slice(1).forEach(send);
    read(reader());
    expect(lengths).toEqual(sizes);
  }
});

test('records survive a stream that is cut anywhere', () => {
  const cuts = fc.array(fc.oneof(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 500, max: 70_000 })), {
    minLength: 1,
  });
  fc.assert(
    fc.property(fc.array(length, { maxLength: 20 }), cuts, (sizes, cuts) => {
      const [near, far] = [channel(), channel()];
      const assembler = new RecordAssembler(Object.assign(far.writer, { send: () => far.writer.commit() }));
      const { lengths, read } = checker();
      const chunkSizes = [...cuts, 1001];
      let turn = 0;
      sizes.forEach(near.send);
      while (near.reader().hasFrame()) {
        for (let rest = near.reader().takeRecords(); rest.length > 0; turn++) {
          const cut = chunkSizes[turn % chunkSizes.length];
          assembler.push(rest.subarray(0, cut));
          rest = rest.subarray(cut);
          read(far.reader(), 1);
        }
      }
      read(far.reader());
      expect(lengths).toEqual(sizes);
    }),
    { seed: 2, numRuns: 200 },
  );
});

test('a ring whose reader keeps up never grows', () => {
  const { reader, send, ringSizes } = channel();
  const { lengths, read } = checker();
  for (let index = 0; index < 5000; index++) {
    send((index * 37) % 9000);
    read(reader());
  }
  expect(lengths).toHaveLength(5000);
  expect(ringSizes).toEqual([FIRST_RING_BYTES]);
});

test('a large ring is kept while large frames keep coming, and longer each time they return', () => {
  const { writer, reader, send, ringSizes } = channel();
  const { read } = checker();
  const trimsAfter = (byteLength: number, limit: number) => {
    send(byteLength);
    for (let trims = 1; trims <= limit; trims++) {
      read(reader());
      send(8);
      if (writer.trim()) return trims;
    }
    return undefined;
  };
  for (let round = 0; round < 6; round++) expect(trimsAfter(5 * MiB, 2)).toBeUndefined();
  expect(ringSizes).toHaveLength(2);
  expect([trimsAfter(5 * MiB, 99), trimsAfter(5 * MiB, 99), trimsAfter(5 * MiB, 99)]).toEqual([3, 5, 9]);
  expect(ringSizes.at(-1)).toBe(FIRST_RING_BYTES);
});

test('polling takes peers in turn', () => {
  const channels = [channel(), channel(), channel()];
  const inbox = new Inbox(new Mailbox(new ArrayBuffer(mailboxBytes(3))), 3, (peer) => channels[peer].rings);
  for (const [peer, count] of [4, 1, 2].entries()) {
    inbox.mailbox.announce(peer);
    for (let left = count; left > 0; left--) channels[peer].send(8);
  }
  expect(Array.from({ length: 8 }, () => inbox.poll()?.source)).toEqual([0, 1, 2, 0, 2, 0, 0, undefined]);
});
