import type { Envelope, Protocol } from './protocol.ts';

function ignore(): void {}

function refuse(): never {
  throw new Error('Protocol "none" has no waves to save or restore.');
}

/** No checkpoints: after a failure the job starts over. */
export function none<Message extends Envelope>(): Protocol<Message> {
  return {
    stamp: 0,
    listening: false,
    outstanding: undefined,
    onArrival: () => true,
    onMarker: ignore,
    onDelivery: ignore,
    onProbe: ignore,
    onCommand: ignore,
    onFinish: ignore,
    atSafePoint: () => 'go',
    save: refuse,
    restore: refuse,
  };
}
