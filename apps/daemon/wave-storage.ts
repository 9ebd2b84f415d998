import { ChunkStore } from '#libs/chunks';
import type { Manifest, RankSnapshot, StoredLog, WaveReport } from '#libs/contracts';
import { createImageBuffer } from './image-buffer.ts';
import type { StartMessage } from './thread-messages.ts';

/** A log this small goes into its SQLite row, which spares the wave two syncs. */
const INLINE_LOG_BYTES = 64 * 1024;

type Put = Awaited<ReturnType<ChunkStore['put']>>;

/** A rank's images and logs on their way to and from the chunk store. It lives as long as the daemon. */
export class WaveStorage {
  /** The newest image's memory, kept for the next attempt. */
  private imageBuffer: SharedArrayBuffer | undefined;
  private readonly chunks: ChunkStore;
  /** Settles when nothing is reading or filling image memory. */
  private idle: Promise<unknown> = Promise.resolve();
  private writing: { readonly image: Promise<Put>; readonly controller: AbortController } | undefined;

  constructor(directory: string) {
    this.chunks = new ChunkStore(directory);
  }

  /** Resolves when the buffer may be used again. */
  async writeImage(
    wave: number,
    buffer: SharedArrayBuffer,
    byteLength: number,
    report: (report: WaveReport) => void,
  ): Promise<void> {
    const controller = new AbortController();
    this.imageBuffer = buffer;
    const image = this.inTurn(() => this.chunks.put(new Uint8Array(buffer, 0, byteLength), controller.signal));
    this.writing = { image, controller };
    await image.catch((error: unknown) => report(failure(wave, error)));
  }

  /** Follows `writeImage`, and reports once both are durable. */
  async writeLog(wave: number, bytes: Uint8Array | null, report: (report: WaveReport) => void): Promise<void> {
    const { image, controller } = this.writing!;
    try {
      const [{ manifest, storedBytes }, log] = await Promise.all([image, this.putLog(bytes, controller.signal)]);
      report({ type: 'stored', wave, image: manifest, log: log.stored, storedBytes: storedBytes + log.storedBytes });
    } catch (error) {
      report(failure(wave, error));
    }
  }

  discard(): void {
    this.writing?.controller.abort();
    this.writing = undefined;
  }

  /** What a new Worker starts with. The previous Worker must have ended. */
  load(snapshot: RankSnapshot | null): Promise<Omit<StartMessage, 'ticket'>> {
    return this.inTurn(async () => {
      if (!snapshot) return { imageBuffer: this.imageBuffer, saved: null };
      const imageBytes = snapshot.image.byteLength;
      if (!this.imageBuffer || this.imageBuffer.byteLength < imageBytes)
        this.imageBuffer = createImageBuffer(imageBytes);
      const { imageBuffer } = this;
      await this.chunks.read(snapshot.image, new Uint8Array(imageBuffer, 0, imageBytes));
      return { imageBuffer, saved: { imageBytes, log: await this.readLog(snapshot.log) } };
    });
  }

  private inTurn<Value>(run: () => Promise<Value>): Promise<Value> {
    const result = this.idle.then(run);
    this.idle = result.catch(() => {});
    return result;
  }

  private async putLog(
    bytes: Uint8Array | null,
    signal: AbortSignal,
  ): Promise<{ stored: StoredLog | null; storedBytes: number }> {
    if (!bytes) return { stored: null, storedBytes: 0 };
    if (bytes.length <= INLINE_LOG_BYTES) {
      return { stored: { inline: Buffer.from(bytes).toString('base64') }, storedBytes: bytes.length };
    }
    const { manifest, storedBytes } = await this.chunks.put(bytes, signal);
    return { stored: { manifest }, storedBytes };
  }

  private async readLog(log: StoredLog | null): Promise<Uint8Array | null> {
    if (!log) return null;
    return 'inline' in log ? Buffer.from(log.inline, 'base64') : this.readWhole(log.manifest);
  }

  private async readWhole(manifest: Manifest): Promise<Uint8Array> {
    const bytes = new Uint8Array(new SharedArrayBuffer(manifest.byteLength));
    await this.chunks.read(manifest, bytes);
    return bytes;
  }
}

/** The scheduler ignores this for a wave that it has already abandoned. */
function failure(wave: number, error: unknown): WaveReport {
  return { type: 'waveFailed', wave, reason: `could not be stored: ${(error as Error).message}` };
}
