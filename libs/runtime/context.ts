import type { Codec } from '#libs/codec';
import { show, type Comm } from '#libs/comm';
import type { Context } from '#libs/sdk';
import type { ProgramAmbient } from './ambient.ts';
import type { Host } from './host.ts';
import type { Output } from './output.ts';
import type { Records } from './records.ts';

const GAUGE_LIMIT = 64;
const GAUGE_NAME_LIMIT_CHARACTERS = 100;

export interface ContextParts {
  readonly comm: Comm;
  readonly args: object;
  readonly resources: unknown;
  readonly host: Host;
  readonly codec: Codec;
  readonly ambient: ProgramAmbient;
  readonly output: Output;
  readonly records: Records;
  readonly rank: { readonly refusal: string | undefined; readonly state: object; readonly step: number };
}

export type HookContext = Context<object, object, unknown>;

/** The one object that all of a rank's hooks are given. */
export function createContext(parts: ContextParts): HookContext {
  const { comm, args, resources, host, codec, ambient, output, records, rank } = parts;
  const gaugeNames = new Set<string>();

  function checkCaller(call: string): void {
    if (rank.refusal !== undefined) throw new Error(`${call} cannot be called ${rank.refusal}.`);
  }

  function checkNewGauge(name: unknown): void {
    if (typeof name !== 'string' || name === '' || name.length > GAUGE_NAME_LIMIT_CHARACTERS) {
      throw new TypeError(
        `gauge: the name must be 1 to ${GAUGE_NAME_LIMIT_CHARACTERS} characters, but is ${show(name)}.`,
      );
    }
    if (gaugeNames.size === GAUGE_LIMIT) {
      throw new RangeError(
        `gauge: a rank may have ${GAUGE_LIMIT} gauges, and ${show(name)} would be one more. Emit data instead.`,
      );
    }
    gaugeNames.add(name);
  }

  return Object.freeze({
    comm,
    args,
    resources,
    get state(): object {
      return rank.state;
    },
    set state(_: object) {
      throw new TypeError('state cannot be replaced. Change its properties instead.');
    },
    get step(): number {
      return rank.step;
    },
    emit(value: unknown): void {
      checkCaller('emit');
      output.add(codec.toJson(value, 'output'));
    },
    async record<Value>(run: () => Value | Promise<Value>): Promise<Value> {
      if (typeof run !== 'function') {
        throw new TypeError(`record takes a function, as in record(() => readFile(path)), but was given ${show(run)}.`);
      }
      if (ambient.insideRecord) return await run();
      checkCaller('record');
      return (await records.record(run)) as Value;
    },
    progress(fraction: number): void {
      if (typeof fraction !== 'number' || Number.isNaN(fraction)) {
        throw new TypeError(`progress takes a number from 0 to 1, but was given ${show(fraction)}.`);
      }
      host.publishProgress(Math.min(1, Math.max(0, fraction)));
    },
    gauge(name: string, value: number): void {
      if (!gaugeNames.has(name)) checkNewGauge(name);
      if (typeof value !== 'number') throw new TypeError(`gauge: the value must be a number, but is ${show(value)}.`);
      host.publishGauge(name, value);
    },
  });
}
