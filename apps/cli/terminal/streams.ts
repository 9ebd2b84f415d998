import picocolors from 'picocolors';

/** Standard output or error. A reader that goes away, as `head` does, is no error. */
class Stream {
  readonly colors: ReturnType<typeof picocolors.createColors>;
  readonly isTerminal: boolean;
  /** Why nothing more can be written. */
  private failure: NodeJS.ErrnoException | undefined;

  constructor(private readonly stream: NodeJS.WriteStream) {
    // A pipe's `isTTY` is undefined, which picocolors would take as leave to guess.
    this.isTerminal = Boolean(stream.isTTY) && process.env.TERM !== 'dumb';
    this.colors = picocolors.createColors(this.isTerminal && !process.env.NO_COLOR);
    stream.on('error', (error): unknown => (this.failure ??= error));
  }

  get columns(): number {
    return this.isTerminal ? this.stream.columns || 80 : Infinity;
  }

  /** Set when writing failed although someone was there to read, as on a full disk. */
  get fault(): Error | undefined {
    return this.failure?.code === 'EPIPE' ? undefined : this.failure;
  }

  /** Resolves to whether the system took the text. */
  write(text: string): Promise<boolean> {
    if (this.failure) return Promise.resolve(false);
    return new Promise((resolve): void => {
      this.stream.write(text, (error): void => {
        this.failure ??= error ?? undefined;
        resolve(!error);
      });
    });
  }

  print(lines: readonly string[]): Promise<boolean> {
    return this.write(lines.map((line): string => `${line}\n`).join(''));
  }
}

export const stdout = new Stream(process.stdout);
export const stderr = new Stream(process.stderr);
export type Colors = Stream['colors'];
