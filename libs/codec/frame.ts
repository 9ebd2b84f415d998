import { messageOf, Refusal, ValueError } from './errors.ts';
import { Tag } from './format.ts';

/** A container that the encoder is in the middle of. Frames are linked, so depth costs no call stack. */
export interface Frame {
  readonly parent: Frame | undefined;
  readonly tag: number;
  readonly items: readonly unknown[];
  readonly keys: readonly string[];
  /** The count that was written, whatever a `save()` does to the array afterwards. */
  readonly count: number;
  /** How many items have been started. */
  index: number;
}

const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;
const INDEX = /^(?:0|[1-9]\d*)$/;
/** Of a very long path, this many steps from each end are shown. */
const SHOWN_STEPS = 20;
const SHOWN_KEY_LENGTH = 80;

/** Words what went wrong while encoding the current item of `frame`. */
export function explain(error: unknown, frame: Frame | undefined, rootName: string): ValueError {
  const path = rootName + pathOf(frame);
  const verb = rootName === 'message' ? 'sent' : 'saved';
  if (!(error instanceof Refusal)) {
    return new ValueError(`${path} cannot be ${verb}: ${messageOf(error)}`, path, { cause: error });
  }
  const fullPath = error.key === undefined ? path : path + keyStep(error.key);
  const advice = error.advice || (rootName === 'state' ? 'Build it in setup() instead.' : 'Use plain data instead.');
  return new ValueError(`${fullPath} is ${error.message} and cannot be ${verb}. ${advice}`, fullPath);
}

function pathOf(innermost: Frame | undefined): string {
  const frames: Frame[] = [];
  for (let frame = innermost; frame; frame = frame.parent) if (frame.index > 0) frames.push(frame);
  frames.reverse();
  const spell = (part: Frame[]): string => part.map(stepOf).join('');
  const hidden = frames.length - 2 * SHOWN_STEPS;
  if (hidden <= SHOWN_STEPS) return spell(frames);
  return `${spell(frames.slice(0, SHOWN_STEPS))}…(${hidden} more)…${spell(frames.slice(-SHOWN_STEPS))}`;
}

function stepOf({ tag, items, keys, index }: Frame): string {
  const at = index - 1;
  if (tag === Tag.Array) return `[${at}]`;
  if (tag === Tag.Set) return `.values()[${at}]`;
  if (tag === Tag.Saved) return '.save()';
  if (tag !== Tag.Map) return keyStep(keys[at]);
  if (at % 2 === 0) return `.keys()[${at / 2}]`;
  const key = items[at - 1];
  if (typeof key === 'string') return `.get(${quote(key)})`;
  return typeof key === 'number' ? `.get(${key})` : `.values()[${(at - 1) / 2}]`;
}

function keyStep(key: string | symbol): string {
  if (typeof key === 'symbol' || INDEX.test(key)) return `[${String(key)}]`;
  return key.length <= SHOWN_KEY_LENGTH && IDENTIFIER.test(key) ? `.${key}` : `[${quote(key)}]`;
}

function quote(key: string): string {
  return JSON.stringify(key.length > SHOWN_KEY_LENGTH ? `${key.slice(0, SHOWN_KEY_LENGTH)}…` : key);
}
