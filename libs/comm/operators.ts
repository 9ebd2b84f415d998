import { isTypedArray, type TypedArray } from '#libs/codec';
import type { Located, NamedOperator } from './api.ts';
import { CommError, show } from './errors.ts';
import type { Call } from './signature.ts';

type Scalar = number | bigint | boolean;
type Elementwise = Exclude<NamedOperator, 'minloc' | 'maxloc'>;
type Binary<Value> = (left: Value, right: Value) => Value;

/** JavaScript's own bitwise operators would drop all but 32 bits. */
function wide(narrow: Binary<number>, big: Binary<bigint>): Binary<number> {
  return (a, b) => ((a | 0) === a && (b | 0) === b ? narrow(a, b) : Number(big(BigInt(a), BigInt(b))));
}

const onBigints: Record<Elementwise, Binary<bigint>> = {
  sum: (a, b) => a + b,
  prod: (a, b) => a * b,
  min: (a, b) => (b < a ? b : a),
  max: (a, b) => (b > a ? b : a),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
};

const onNumbers: Record<Elementwise, Binary<number>> = {
  sum: (a, b) => a + b,
  prod: (a, b) => a * b,
  min: Math.min,
  max: Math.max,
  and: wide((a, b) => a & b, onBigints.and),
  or: wide((a, b) => a | b, onBigints.or),
  xor: wide((a, b) => a ^ b, onBigints.xor),
};

const onBooleans: Partial<Record<Elementwise, Binary<boolean>>> = {
  min: (a, b) => a && b,
  max: (a, b) => a || b,
  and: (a, b) => a && b,
  or: (a, b) => a || b,
  xor: (a, b) => a !== b,
};

function isBitwise(name: string): boolean {
  return name === 'and' || name === 'or' || name === 'xor';
}

function scalarOperator(name: Elementwise, sample: unknown): unknown {
  if (typeof sample === 'number') return isBitwise(name) && !Number.isInteger(sample) ? undefined : onNumbers[name];
  if (typeof sample === 'bigint') return onBigints[name];
  return typeof sample === 'boolean' ? onBooleans[name] : undefined;
}

function addInto(left: Float64Array, right: Float64Array): Float64Array {
  for (let i = 0; i < left.length; i++) left[i] += right[i];
  return left;
}

function elementwise<Element>(operator: Binary<Element>): Binary<Element[]> {
  return (left, right) => {
    for (let i = 0; i < left.length; i++) left[i] = operator(left[i], right[i]);
    return left;
  };
}

function arrayOperator(name: Elementwise, array: TypedArray | readonly Scalar[], type: string): unknown {
  if (Array.isArray(array)) {
    const numeric = array.every((element) => typeof element === 'number' && scalarOperator(name, element));
    return numeric ? elementwise(onNumbers[name]) : undefined;
  }
  if (type.startsWith('Big')) return elementwise(onBigints[name]);
  if (type.startsWith('Float') && isBitwise(name)) return undefined;
  if (name === 'sum') return addInto;
  const wraps = name === 'prod' && !type.startsWith('Float') && type !== 'Uint8ClampedArray';
  return elementwise(wraps ? Math.imul : onNumbers[name]);
}

function locatedOperator(name: 'minloc' | 'maxloc', { value, index }: Located<unknown, unknown>): unknown {
  // Ties go to the lower index, and NaN beats everything, as it does in `min` and `max`.
  const rightWins = (a: number, aIndex: number, b: number, bIndex: number): boolean => {
    if (a === b || (Number.isNaN(a) && Number.isNaN(b))) return bIndex < aIndex;
    return Number.isNaN(b) || (name === 'minloc' ? b < a : b > a);
  };
  if (typeof index === 'number' && (typeof value === 'number' || typeof value === 'bigint')) {
    return (a: Located, b: Located): Located => (rightWins(a.value, a.index, b.value, b.index) ? b : a);
  }
  if (!isTypedArray(value) || !isTypedArray(index) || value.length !== index.length) return undefined;
  return (a: Located<number[], number[]>, b: Located<number[], number[]>): unknown => {
    for (let i = 0; i < a.value.length; i++) {
      if (!rightWins(a.value[i], a.index[i], b.value[i], b.index[i])) continue;
      a.value[i] = b.value[i];
      a.index[i] = b.index[i];
    }
    return a;
  };
}

export interface Reduction<Value> extends Pick<Call, 'operator' | 'operandType' | 'length'> {
  /** May change either argument and return it. `left` comes from the lower ranks. */
  readonly combine: Binary<Value>;
}

function shapeOf(value: unknown): { operandType: string; length: number } {
  if (isTypedArray(value)) return { operandType: value[Symbol.toStringTag], length: value.length };
  return Array.isArray(value)
    ? { operandType: 'Array', length: value.length }
    : { operandType: typeof value, length: 0 };
}

/** Checks that the operator suits the value. `call` names the call in errors. */
export function reductionOf<Value>(call: string, value: Value, operator: unknown): Reduction<Value> {
  if (typeof operator === 'function') return { operator: 'function', combine: operator as Binary<Value> };
  if (operator === 'minloc' || operator === 'maxloc') {
    const located = Object(value) as Located<unknown, unknown>;
    const combine = locatedOperator(operator, located) as Binary<Value> | undefined;
    if (combine) return { operator, combine, ...shapeOf(located.value) };
    throw new CommError(
      `${call}: '${operator}' takes { value, index }, as two numbers or two typed arrays of one length, ` +
        `but was given ${show(value)}.`,
    );
  }
  if (typeof operator !== 'string' || !Object.hasOwn(onNumbers, operator)) {
    const names = [...Object.keys(onNumbers), 'minloc', 'maxloc'].map((name) => `'${name}'`).join(', ');
    throw new CommError(`${call}: the operator must be one of ${names} or a function, but is ${show(operator)}.`);
  }
  const name = operator as Elementwise;
  const { operandType, length } = shapeOf(value);
  const combine = operandType.endsWith('Array')
    ? arrayOperator(name, value as TypedArray, operandType)
    : scalarOperator(name, value);
  if (combine) return { operator: name, operandType, length, combine: combine as Binary<Value> };
  const takes = isBitwise(name) ? 'integers, bigints, booleans' : 'numbers, bigints';
  throw new CommError(
    `${call}: '${name}' takes ${takes} or arrays of them, but was given ${show(value)}. ` +
      'For other values, pass a function (a, b) => c.',
  );
}
