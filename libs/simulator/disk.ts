import { regionOf } from '#libs/codec';
import type { Manifest, RankSnapshot, Region, WaveReport } from '#libs/contracts';
import type { SavedRank, WaveStore } from '#libs/runtime';
import type { World } from './world.ts';

/** The checkpoint store: it outlives ranks. */
export class Disk {
  /** How likely it is that a rank cannot store its part of a wave. */
  failureRate = 0;
  private readonly blobs = new Map<string, Uint8Array>();
  private written = 0;

  put(bytes: Uint8Array): Manifest {
    const name = String(this.written++);
    this.blobs.set(name, bytes);
    return { byteLength: bytes.length, chunks: [name] };
  }

  lose({ image }: RankSnapshot): void {
    this.blobs.delete(image.chunks[0]);
  }

  /** Undefined when the image has been lost. */
  load({ image, log }: RankSnapshot): SavedRank | undefined {
    const bytes = this.blobs.get(image.chunks[0]);
    const logBytes = log && 'manifest' in log ? this.blobs.get(log.manifest.chunks[0])! : null;
    return bytes && { image: regionOf(bytes.buffer), imageBytes: image.byteLength, log: logBytes };
  }
}

export class SimulatedWaveStore implements WaveStore {
  private region: Region | undefined;
  private image: Manifest | undefined;

  constructor(
    private readonly world: World,
    private readonly disk: Disk,
    private readonly report: (report: WaveReport) => void,
  ) {}

  imageRegion(byteLength: number): Region {
    return (this.region = regionOf(new ArrayBuffer(Math.ceil(byteLength / 8) * 8)));
  }

  storeImage(_wave: number, byteLength: number): void {
    this.image = this.disk.put(this.region!.bytes.subarray(0, byteLength));
  }

  storeLog(wave: number, bytes: Uint8Array | null): void {
    const { agenda, chance, timing } = this.world;
    const image = this.image!;
    const log = bytes && { manifest: this.disk.put(bytes) };
    const report: WaveReport = chance.happens(this.disk.failureRate)
      ? { type: 'waveFailed', wave, reason: 'the disk is full' }
      : { type: 'stored', wave, image, log, storedBytes: image.byteLength };
    agenda.after(chance.delay(timing.storageMs), () => this.report(report));
  }

  discard(): void {
    this.image = undefined;
  }
}
