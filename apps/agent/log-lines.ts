import type { Readable } from 'node:stream';

/** A longer line is passed on in pieces. */
const LINE_LIMIT_CHARACTERS = 16 * 1024;

function cut(line: string): string[] {
  const pieces = [line.slice(0, LINE_LIMIT_CHARACTERS)];
  for (let at = LINE_LIMIT_CHARACTERS; at < line.length; at += LINE_LIMIT_CHARACTERS) {
    pieces.push(line.slice(at, at + LINE_LIMIT_CHARACTERS));
  }
  return pieces;
}

/** Passes a stream on as batches of lines. It waits for each, so a program that logs too fast is slowed down. */
export async function forwardLines(stream: Readable, forward: (lines: string[]) => Promise<void>): Promise<void> {
  let partial = '';
  for await (const text of stream.setEncoding('utf8') as AsyncIterable<string>) {
    const lines = (partial + text).split(/\r?\n/).flatMap(cut);
    partial = lines.pop()!;
    if (lines.length > 0) await forward(lines);
  }
  if (partial !== '') await forward([partial]);
}
