// What a daemon's two threads say to each other. After `start`, the Worker is sent only `RuntimeCommand`s.
import type { Assignment, RankReport } from '#libs/contracts';
import type { WireTicket } from '#libs/transport';

export interface LoadMessage {
  readonly assignment: Assignment;
  readonly boardMemory: SharedArrayBuffer;
}

export interface StartMessage {
  readonly ticket: WireTicket;
  /** Memory for images, already touched. On a restore it holds the image. */
  readonly imageBuffer: SharedArrayBuffer | undefined;
  readonly saved: { readonly imageBytes: number; readonly log: Uint8Array | null } | null;
}

export type WorkerMessage =
  | { readonly type: 'report'; readonly report: RankReport }
  | { readonly type: 'image'; readonly wave: number; readonly buffer: SharedArrayBuffer; readonly byteLength: number }
  | { readonly type: 'log'; readonly wave: number; readonly log: Uint8Array | null }
  | { readonly type: 'discard' }
  /** Names the board's next gauge slot. */
  | { readonly type: 'gauge'; readonly name: string }
  | { readonly type: 'waitingFor'; readonly calls: string | null }
  | { readonly type: 'broken'; readonly peer: number; readonly reason: string };
