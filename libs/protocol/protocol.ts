import type { WaveCommand, WaveReport } from '#libs/contracts';

/** What a protocol knows of a message. */
export interface Envelope {
  readonly source: number;
  /** Its number on its channel, from 0. */
  readonly sequence: number;
  /** The sender's `Protocol.stamp` at the call. */
  readonly stamp: number;
  readonly byteLength: number;
  readonly forHandler: boolean;
}

/** A message that the saved state depends on, but that its sender will send again after a restore. */
export type EarlyMessage = readonly [source: number, sequence: number, digest: string];

/** The protocol's part of an image. */
export interface Cut<Message> {
  readonly wave: number;
  /** By source, the number of the next message that belongs after the cut. */
  readonly received: readonly number[];
  readonly messages: readonly Message[];
  readonly early: readonly EarlyMessage[];
}

export interface ChannelState<Message> {
  /** By source, how many messages have arrived. */
  readonly arrived: readonly number[];
  readonly unconsumed: Iterable<Message>;
  readonly peersSentTo: readonly number[];
}

export interface SafePoint {
  readonly step: number;
  /** False when the rank is idle or done. */
  readonly stepping: boolean;
  readonly nextForHandler: Envelope | undefined;
}

/** The actions that come out of a protocol. They are calls rather than a list, so a message costs no allocation. */
export interface ProtocolActions<Message> {
  digest(message: Message): string;
  /** Makes the message's bytes outlive its arrival. */
  keep(message: Message): void;
  sendMarker(peer: number, wave: number): void;
  report(report: WaveReport): void;
  startJournal(): void;
  stopJournal(): void;
  /** The rank's part of the wave is complete: make it durable. */
  storeLog(log: { wave: number; late: readonly Message[]; markersFrom: number[]; withJournal: boolean }): void;
  /** Let go of the journal, and of an image that is still being written. */
  discard(): void;
  diverge(reason: string): void;
}

/** One rank's side of a checkpointing protocol: a state machine with no I/O, clock or randomness. */
export interface Protocol<Message extends Envelope> {
  /** Goes on every message that the rank sends, to itself too. */
  readonly stamp: number;
  /** True while the protocol needs to see arrivals even though the program is not asking for any. */
  readonly listening: boolean;
  /** What must still arrive before a restore is confirmed. */
  readonly outstanding: string | undefined;

  /** False drops the message. */
  onArrival(message: Message): boolean;
  onMarker(source: number, wave: number): void;
  /** The program has consumed the message. */
  onDelivery(message: Message): void;
  /** A probe has shown the message to the program. */
  onProbe(message: Message): void;
  onCommand(command: WaveCommand): void;
  onFinish(): void;
  atSafePoint(point: SafePoint): 'go' | 'hold' | 'save';
  /** Follows a `save` verdict. The image must be taken before the program runs again. */
  save(channels: ChannelState<Message>): { cut: Cut<Message>; markersTo: readonly number[]; markersFrom: number[] };
  /** Gives the channels' state to go on from. */
  restore(cut: Cut<Message>, late: readonly Message[]): Omit<ChannelState<Message>, 'peersSentTo'>;
}

export type ProtocolFactory = <Message extends Envelope>(actions: ProtocolActions<Message>) => Protocol<Message>;
