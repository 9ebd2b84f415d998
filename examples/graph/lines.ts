import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';

const LINE_LIMIT_CHARACTERS = 2 ** 20;

/** What is wrong with one line. `readLines` adds where it is. */
export class BadLine extends Error {}

/** Text from a file, made fit for a message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

/** Streams a UTF-8 file's lines, whatever their line ends, and gives a digest of the file. */
export async function readLines(path: string, onLine: (text: string, line: number) => void): Promise<string> {
  const hash = createHash('sha256');
  const decoder = new TextDecoder();
  let line = 0;
  let rest = '';

  function take(text: string): void {
    line++;
    if (text.length > LINE_LIMIT_CHARACTERS) throw new BadLine(`it is over ${LINE_LIMIT_CHARACTERS} characters long.`);
    onLine(text, line);
  }

  try {
    for await (const bytes of createReadStream(path) as AsyncIterable<Buffer>) {
      hash.update(bytes);
      const text = rest + decoder.decode(bytes, { stream: true });
      // A CR at the very end may be half of a CRLF, so it waits for the next piece.
      const lines = text.split(text.includes('\r') ? /\r\n|\n|\r(?!$)/ : '\n');
      rest = lines.pop()!;
      for (const complete of lines) take(complete);
      if (rest.length > LINE_LIMIT_CHARACTERS) take(rest);
    }
    take(rest + decoder.decode());
  } catch (error) {
    const { message } = error as Error;
    throw new Error(error instanceof BadLine ? `${path}, line ${line}: ${message}` : `Cannot read ${path}: ${message}`);
  }
  return hash.digest('hex');
}
