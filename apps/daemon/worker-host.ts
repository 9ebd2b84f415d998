import { receiveMessageOnPort, type MessagePort } from 'node:worker_threads';
import { regionOf } from '#libs/codec';
import type { Ambient, RankReport, Region, RuntimeCommand, Wire } from '#libs/contracts';
import type { Host, WaveStore } from '#libs/runtime';
import type { Board } from './board.ts';
import type { Driver } from './driver.ts';
import { createImageBuffer } from './image-buffer.ts';
import type { WorkerMessage } from './thread-messages.ts';

export interface WorkerHostParts {
  readonly port: MessagePort;
  readonly board: Board;
  readonly driver: Driver;
  readonly wire: Wire;
  readonly outside: Ambient;
  readonly imageBuffer: SharedArrayBuffer | undefined;
  readonly describeError: (error: unknown) => string;
}

/** The runtime's world in a daemon: it hands everything slow to the service thread. */
export class WorkerHost implements Host, WaveStore {
  readonly store = this;
  readonly wire: Wire;
  readonly traffic: Float64Array;
  readonly hasOwnCore: boolean;
  readonly outside: Ambient;
  readonly describeError: (error: unknown) => string;
  readonly drive: () => void;
  private readonly port: MessagePort;
  private readonly board: Board;
  private readonly driver: Driver;
  private readonly gaugeSlots = new Map<string, number>();
  private imageBuffer: SharedArrayBuffer | undefined;
  private imagesHandedOver = 0;
  private readingCommands = false;

  constructor(parts: WorkerHostParts) {
    this.wire = parts.wire;
    this.hasOwnCore = !parts.driver.crowded;
    this.traffic = parts.board.traffic;
    this.outside = parts.outside;
    this.describeError = parts.describeError;
    this.drive = parts.driver.drive;
    this.port = parts.port;
    this.board = parts.board;
    this.driver = parts.driver;
    this.imageBuffer = parts.imageBuffer;
  }

  nextCommand(): RuntimeCommand | undefined {
    if (!this.readingCommands && !this.board.takeCommandFlag()) return undefined;
    const command = receiveMessageOnPort(this.port)?.message as RuntimeCommand | undefined;
    this.readingCommands = command !== undefined;
    return command;
  }

  report(report: RankReport): void {
    this.post({ type: 'report', report });
  }

  publishPosition(step: number, stepping: boolean): void {
    this.board.setPosition(step, stepping);
  }

  publishProgress(fraction: number): void {
    this.board.progress = fraction;
  }

  publishGauge(name: string, value: number): void {
    const slot = this.gaugeSlots.get(name);
    this.board.setGauge(slot ?? this.gaugeSlots.size, value);
    if (slot !== undefined) return;
    this.gaugeSlots.set(name, this.gaugeSlots.size);
    this.post({ type: 'gauge', name });
  }

  shouldYield(): boolean {
    return this.driver.shouldYield();
  }

  yield(): Promise<void> {
    return this.driver.yield();
  }

  imageRegion(byteLength: number): Region {
    // An abandoned wave's image may still be on its way to disk.
    const inUse = this.board.imagesSettled !== this.imagesHandedOver;
    if (inUse || !this.imageBuffer || this.imageBuffer.byteLength < byteLength) {
      this.imageBuffer = createImageBuffer(byteLength);
    }
    return regionOf(this.imageBuffer);
  }

  storeImage(wave: number, byteLength: number): void {
    this.imagesHandedOver++;
    this.post({ type: 'image', wave, buffer: this.imageBuffer!, byteLength });
  }

  storeLog(wave: number, log: Uint8Array | null): void {
    this.post({ type: 'log', wave, log });
  }

  discard(): void {
    this.post({ type: 'discard' });
  }

  private post(message: WorkerMessage): void {
    this.port.postMessage(message);
  }
}
