import { BadLine, quote, readLines } from '../graph/lines.ts';

export interface Task {
  /** Its line in the file, which tells equal tasks apart. */
  line: number;
  input: object;
}

function parseObject(text: string): object {
  if (text.includes('\uFFFD')) throw new BadLine(`${quote(text)} has a damaged character. Save the file as UTF-8.`);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new BadLine(`${quote(text)} is not JSON (${(error as Error).message}). Write one object on each line.`);
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw new BadLine(`${quote(text)} is not a JSON object. Write one object on each line.`);
  }
  // JSON.parse would round a long id without a word.
  for (const [token] of text.matchAll(/"(?:[^"\\]|\\.)*"|\d[\d.e+-]*/gi)) {
    if (/^\d+$/.test(token) && !Number.isSafeInteger(Number(token))) {
      throw new BadLine(`${quote(token)} has too many digits for a number. Put it in quotes.`);
    }
  }
  return value;
}

/** Reads JSON Lines: one object on each line that is not blank. */
export async function readTasks(path: string): Promise<Task[]> {
  const tasks: Task[] = [];
  await readLines(path, (text, line) => {
    if (text.trim() !== '') tasks.push({ line, input: parseObject(text.trim()) });
  });
  return tasks;
}
