import type { Tag } from '#libs/contracts';
import { CommError, show } from './errors.ts';
import type { Post } from './post.ts';

/** The same symbol as the SDK's `ANY`, which programs carry in their own bundle. */
export const ANY: symbol = Symbol.for('wavemark.ANY');

const TAG_LIMIT_CHARACTERS = 200;

export function checkCaller(call: string, { link: { refusal } }: Post): void {
  if (refusal !== undefined) throw new CommError(`${call} cannot be called ${refusal}.`);
}

export function checkPeer(call: string, role: string, peer: unknown, size: number): number {
  if (typeof peer === 'number' && peer >>> 0 === peer && peer < size) return peer | 0;
  const range = size === 1 ? '0, the only rank' : `a rank from 0 to ${size - 1}`;
  const hint = peer === undefined && role !== 'root' ? ' Use null for nobody.' : '';
  throw new CommError(`${call}: the ${role} must be ${range}, but is ${peer === ANY ? 'ANY' : show(peer)}.${hint}`);
}

export function checkTag(call: string, tag: unknown): Tag {
  if (typeof tag === 'number' && tag >= 0 && Number.isSafeInteger(tag)) return tag + 0;
  if (typeof tag === 'string' && tag.length <= TAG_LIMIT_CHARACTERS) return tag;
  throw new CommError(
    `${call}: a tag must be a non-negative integer or a string of at most ${TAG_LIMIT_CHARACTERS} characters, ` +
      `but is ${tag === ANY ? 'ANY' : show(tag)}.`,
  );
}

export function checkOnePerRank<Value>(
  call: string,
  values: readonly Value[] | undefined,
  size: number,
): readonly Value[] {
  if (Array.isArray(values) && values.length === size) return values as readonly Value[];
  const given = Array.isArray(values) ? `has ${values.length}` : `is ${show(values)}`;
  throw new CommError(`${call}: values must be an array with one value for each of the ${size} ranks, but ${given}.`);
}
