// What a wave keeps of one rank. An image is a header, the program's state, and the runtime's own part; the state
// comes first so that its large arrays stay in the same chunks from wave to wave.
import { Codec, digest } from '#libs/codec';
import { alignUp, allocate, Message, type MessagingCounters } from '#libs/comm';
import type { Tag } from '#libs/contracts';
import type { Cut } from '#libs/protocol';
import { Failure } from './failure.ts';
import type { SavedRank, WaveStore } from './host.ts';
import type { JournalEntries } from './journal.ts';

const IMAGE_VERSION = 1;
const HEADER_BYTES = 16;

export type Activity = 'stepping' | 'idle' | 'done';

export interface Counters {
  readonly step: number;
  readonly work: number;
  readonly activity: Activity;
  readonly outputCount: number;
  readonly random: Int32Array;
  readonly sent: readonly number[];
  readonly messaging: MessagingCounters;
}

export interface Image {
  readonly state: object;
  readonly counters: Counters;
  readonly cut: Cut<Message>;
}

export interface Log {
  readonly late: readonly Message[];
  readonly journal: JournalEntries | null;
}

type SavedMessage = [
  context: number,
  source: number,
  tag: Tag,
  signature: number,
  length: number,
  sequence: number,
  stamp: number,
  payload: Uint8Array,
];

const plainCodec = new Codec();

function saveMessage({ context, source, tag, signature, length, sequence, stamp, payload }: Message): SavedMessage {
  return [context, source, tag, signature, length, sequence, stamp, payload];
}

function loadMessage([context, source, tag, signature, length, sequence, stamp, payload]: SavedMessage): Message {
  const { region, offset } = allocate(payload.length);
  region.bytes.set(payload, offset);
  return new Message(context, source, tag, signature, length, sequence, stamp, region, offset, payload.length, true);
}

export function digestOf({ context, tag, signature, length, payload }: Message): string {
  return digest(JSON.stringify([context, tag, signature, length]), payload);
}

/** Copies the image into the store's memory, and gives its length. */
export function writeImage({ state, counters, cut }: Image, stateCodec: Codec, store: WaveStore): number {
  const stateBytes = stateCodec.prepare(state, 'state');
  const restAt = HEADER_BYTES + alignUp(stateBytes);
  const imageBytes =
    restAt + plainCodec.prepare({ counters, cut: { ...cut, messages: cut.messages.map(saveMessage) } }, 'image');
  const region = store.imageRegion(imageBytes);
  region.doubles.set([IMAGE_VERSION, stateBytes]);
  stateCodec.write(region, HEADER_BYTES);
  region.bytes.fill(0, HEADER_BYTES + stateBytes, restAt);
  plainCodec.write(region, restAt);
  return imageBytes;
}

export function readImage({ image, imageBytes }: SavedRank, stateCodec: Codec): Image {
  const [version, stateBytes] = image.doubles;
  if (version !== IMAGE_VERSION) {
    throw new Failure(
      'fatal',
      `The wave has format ${version}, and this Wavemark reads ${IMAGE_VERSION}. Upgrade Wavemark.`,
    );
  }
  const restAt = HEADER_BYTES + alignUp(stateBytes);
  const { counters, cut } = plainCodec.decode(image, restAt, imageBytes - restAt) as {
    counters: Counters;
    cut: Cut<SavedMessage>;
  };
  const state = stateCodec.decode(image, HEADER_BYTES, stateBytes) as object;
  return { state, counters, cut: { ...cut, messages: cut.messages.map(loadMessage) } };
}

/** Null when there is nothing to keep. */
export function writeLog({ late, journal }: Log): Uint8Array | null {
  return late.length > 0 || journal ? plainCodec.encode({ late: late.map(saveMessage), journal }, 'log') : null;
}

export function readLog(bytes: Uint8Array | null): Log {
  if (!bytes) return { late: [], journal: null };
  const { late, journal } = plainCodec.decodeBytes(bytes) as { late: SavedMessage[]; journal: Log['journal'] };
  return { late: late.map(loadMessage), journal };
}
