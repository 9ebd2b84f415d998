import { ProgramError, showValue } from './program-error.ts';
import { suggest } from './suggest.ts';

const HOOKS = ['setup', 'init', 'step', 'finish', 'rescale'];
const KEYS = ['args', 'classes', 'on', ...HOOKS];

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

/** Throws unless a bundle's default export is a program. */
export function checkShape(program: unknown): { defaults: Record<string, unknown> } {
  if (!isPlainObject(program)) {
    const found = program === undefined ? 'has no default export' : `exports ${showValue(program)}, not a plain object`;
    throw new ProgramError(`The program ${found}. Write: export default defineProgram({ step(ctx) { … } })`);
  }
  for (const key of Object.keys(program)) {
    if (KEYS.includes(key)) continue;
    throw new ProgramError(
      `The program has an unknown key "${key}".${suggest(key, KEYS)} A program may have: ${KEYS.join(', ')}.`,
    );
  }
  const { args = {}, classes = [], on = {} } = program;
  for (const name of HOOKS) {
    const hook = program[name];
    if (hook !== undefined && typeof hook !== 'function') refuse(name, hook, 'a function', `${name}(ctx) { … }`);
  }
  if (!isPlainObject(on)) refuse('on', on, 'an object of handlers', 'on: { name(ctx, message) { … } }');
  for (const [name, handler] of Object.entries(on)) {
    if (typeof handler !== 'function') refuse(`on.${name}`, handler, 'a function', `${name}(ctx, message) { … }`);
  }
  if (!Array.isArray(classes)) refuse('classes', classes, 'an array of classes', 'classes: [Particle]');
  for (const [index, listed] of classes.entries()) {
    if (typeof listed === 'function' && listed.prototype !== undefined) continue;
    refuse(`classes[${index}]`, listed, 'a class', 'classes: [Particle]');
  }
  if (!isPlainObject(args)) refuse('args', args, 'a plain object of defaults', 'args: { rounds: 100 }');
  return { defaults: args };
}

function refuse(path: string, value: unknown, expected: string, example: string): never {
  throw new ProgramError(`The program's ${path} must be ${expected}, but is ${showValue(value)}. Write: ${example}`);
}
