import { readFileSync, realpathSync } from 'node:fs';
import { SourceMap } from 'node:module';
import { join, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { types } from 'node:util';
import { showValue } from './program-error.ts';
import { extractMap, findSource, showPlace } from './source-map.ts';

const MAX_MESSAGE_LENGTH = 2000;
const MAX_FRAMES = 8;
const MAX_ERRORS = 5;

/** Turns a line of a stack into the user's own file:line:column, if that is where it points. */
type Locate = (frame: string) => string | undefined;

/** Short text for what user code threw: the message, the user's own frames, and the same for its causes. */
export function describeError(error: unknown, options: { bundlePath: string; cwd: string }): string {
  const locate = loadLocator(options.bundlePath, options.cwd);
  // A set visits what is added while it is walked, and visits a circular cause once.
  const chain = new Set([error]);
  const parts: string[] = [];
  for (const link of chain) {
    try {
      parts.push(describeOne(link, locate));
      if (isError(link) && link.cause !== undefined) chain.add(link.cause);
      if (link instanceof AggregateError) for (const inner of link.errors) chain.add(inner);
    } catch {
      parts.push('An error that throws when it is read');
    }
    if (parts.length >= MAX_ERRORS) break;
  }
  return parts.join('\nCaused by: ');
}

function isError(value: unknown): value is Error {
  return value instanceof Error || types.isNativeError(value);
}

function describeOne(error: unknown, locate: Locate): string {
  if (!isError(error))
    return shorten(typeof error === 'string' && error !== '' ? error : `Thrown: ${showValue(error)}`);
  const heading = error.name === 'Error' && error.message !== '' ? error.message : Error.prototype.toString.call(error);
  const frames = String(error.stack).match(/^ +at .*$/gm) ?? [];
  const places = [...new Set(frames.map(locate))].filter((place): place is string => place !== undefined);
  return [shorten(heading), ...places.slice(0, MAX_FRAMES)].join('\n  at ');
}

function shorten(text: string): string {
  return text.length > MAX_MESSAGE_LENGTH ? `${text.slice(0, MAX_MESSAGE_LENGTH)}…` : text;
}

function loadLocator(bundlePath: string, cwd: string): Locate {
  try {
    return makeLocator(realpathSync(bundlePath), realpathSync(cwd));
  } catch {
    // The user's error matters more than the reason it cannot be placed.
    return (): undefined => undefined;
  }
}

function makeLocator(bundlePath: string, cwd: string): Locate {
  const bundleUrl = pathToFileURL(bundlePath).href;
  const payload = extractMap(readFileSync(bundlePath, 'utf8'));
  const map = new SourceMap(payload);
  const ignored = new Set(payload.ignoreList);
  const ownSources = payload.sources.filter((_, index): boolean => !ignored.has(index));
  return (frame: string): string | undefined => {
    const [, file = '', lineText, columnText] = /^(.*):(\d+):(\d+)\)?$/.exec(frame) ?? [];
    const [line, column] = [Number(lineText), Number(columnText)];
    // Under --enable-source-maps, Node has mapped the frame already.
    const place = file.includes(bundleUrl) ? findSource(map, line, column) : { path: file, line, column };
    const path = ownSources.find((source): boolean => place?.path.endsWith(source) ?? false);
    if (place === undefined || path === undefined) return undefined;
    return showPlace({ ...place, path: path.startsWith(join(cwd, sep)) ? relative(cwd, path) : path });
  };
}
