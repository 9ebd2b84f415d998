import { ProgramError, showValue } from './program-error.ts';
import { isPlainObject } from './shape.ts';
import { suggest } from './suggest.ts';

type Values = Record<string, unknown>;

/** How the arguments with one type of default are given. */
interface Kind {
  expected: string;
  /** The JSON value that `--arg` text stands for; `undefined` if none. */
  parse(text: string): unknown;
  /** What the program gets for a JSON value; `undefined` if it has the wrong type. */
  convert(json: unknown): unknown;
}

const DIGITS = String.raw`\d+(_\d+)*`;
const INTEGER = new RegExp(`^[+-]?${DIGITS}n?$`);
const DECIMAL = new RegExp(String.raw`^[+-]?(${DIGITS}(\.(${DIGITS})?)?|\.${DIGITS})(e[+-]?\d+)?$`, 'i');

const NUMBER: Kind = {
  expected: 'a finite number',
  parse: (text): unknown => (DECIMAL.test(text) ? Number(text.replaceAll('_', '')) : undefined),
  convert: only(Number.isFinite),
};
const BIGINT: Kind = {
  expected: 'an integer (in JSON, a string of digits when it is above 2^53)',
  parse: (text): unknown => text,
  convert(json): unknown {
    if (typeof json === 'string') return INTEGER.test(json) ? BigInt(json.replace(/[_n]/g, '')) : undefined;
    return Number.isSafeInteger(json) ? BigInt(json as number) : undefined;
  },
};
const BOOLEAN: Kind = {
  expected: 'true or false',
  parse: parseJson,
  convert: only((json): boolean => typeof json === 'boolean'),
};
const STRING: Kind = {
  expected: 'a string',
  parse: (text): unknown => text,
  convert: only((json): boolean => typeof json === 'string'),
};
const ARRAY: Kind = { expected: 'a JSON array', parse: parseJson, convert: only(Array.isArray) };
const OBJECT: Kind = { expected: 'a JSON object', parse: parseJson, convert: only(isPlainObject) };
const ANYTHING: Kind = {
  expected: 'a JSON value',
  parse(text): unknown {
    const json = parseJson(text);
    return json === undefined ? text : json;
  },
  convert: (json): unknown => json,
};
const KIND_BY_TYPE: Record<string, Kind | undefined> = {
  number: NUMBER,
  bigint: BIGINT,
  boolean: BOOLEAN,
  string: STRING,
};

/** Merges the user's JSON values and `--arg` text (which wins) into the program's defaults. */
export function resolveArguments(
  defaults: Values,
  args: Values,
  argText: Record<string, string>,
): { values: Values; overrides: Values } {
  const values = new Map(Object.entries(defaults));
  const overrides = new Map<string, unknown>();
  const known = `The program's arguments are: ${Object.keys(defaults).join(', ') || '(none)'}.`;
  for (const [name, received] of Object.entries({ ...args, ...argText })) {
    const given = `"${name}" (received ${showValue(received)})`;
    if (!values.has(name)) {
      throw new ProgramError(`Unknown argument ${given}.${suggest(name, Object.keys(defaults))} ${known}`);
    }
    const kind = kindOf(defaults[name]);
    if (kind === undefined) {
      throw new ProgramError(`Argument ${given} cannot be set, because its default is not plain data. ${known}`);
    }
    const json = asStored(Object.hasOwn(argText, name) ? kind.parse(argText[name]) : received);
    const value = kind.convert(json);
    if (value === undefined) throw new ProgramError(`Argument ${given} must be ${kind.expected}. ${known}`);
    values.set(name, value);
    overrides.set(name, json);
  }
  return { values: Object.fromEntries(values), overrides: Object.fromEntries(overrides) };
}

function kindOf(defaultValue: unknown): Kind | undefined {
  if (defaultValue === null || defaultValue === undefined) return ANYTHING;
  if (Array.isArray(defaultValue)) return ARRAY;
  return isPlainObject(defaultValue) ? OBJECT : KIND_BY_TYPE[typeof defaultValue];
}

function only(accepts: (json: unknown) => boolean): (json: unknown) => unknown {
  return (json): unknown => (accepts(json) ? json : undefined);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text, (_, value: unknown): unknown => {
      if (value === Infinity || value === -Infinity) throw new RangeError('JSON cannot store this number.');
      return value;
    });
  } catch {
    return undefined;
  }
}

/** The value as it will be after a trip through JSON, so that a restart gets what the first run got. */
function asStored(value: unknown): unknown {
  return value === undefined ? undefined : JSON.parse(JSON.stringify(value));
}
