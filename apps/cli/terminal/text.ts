import { stripVTControlCharacters } from 'node:util';
import type { Job, JobStatus, Rank, WaveStatus } from '#libs/contracts';
import type { Colors } from './streams.ts';

/** Control characters but tab and newline, and the marks that reorder text. */
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

export const ABSENT = '-';

/** Users' text, with nothing left that a terminal would act on. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replaceAll('\r\n', '\n').replace(UNPRINTABLE, '\ufffd');
}

/** The first line of users' text, fit for a cell or a status line. */
export function oneLine(text: string): string {
  return printable(text).split('\n', 1)[0].replaceAll('\t', ' ');
}

export function count(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function plural(value: number, one: string, many = `${one}s`): string {
  return `${count(value)} ${value === 1 ? one : many}`;
}

/** Three digits or so. */
export function measure(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e15 || (size < 1e-3 && size > 0)) return value.toExponential(2);
  return size >= 100 ? count(value) : String(Number(value.toPrecision(3)));
}

export function duration(ms: number): string {
  if (ms < 9.95) return `${Number(ms.toFixed(ms < 1 ? 2 : 1))}ms`;
  if (ms < 999.5) return `${Math.round(ms)}ms`;
  return ms < 9950 ? `${(ms / 1000).toFixed(1)}s` : roughDuration(ms);
}

/** Whole seconds at the finest, for figures that tick. */
export function roughDuration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  const [minutes, hours, days] = [60, 3600, 86_400].map((unit): number => Math.floor(seconds / unit));
  if (days > 0) return `${days}d ${hours % 24}h`;
  if (hours > 0) return `${hours}h ${minutes % 60}m`;
  return minutes > 0 ? `${minutes}m ${seconds % 60}s` : `${seconds}s`;
}

export function ago(atMs: number): string {
  return `${roughDuration(Date.now() - atMs)} ago`;
}

export function bytes(byteCount: number): string {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, byteCount)) / 10));
  return `${measure(byteCount / 1024 ** power)} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
}

export function percent(fraction: number): string {
  return `${Math.floor(fraction * 100 + 1e-9)}%`;
}

export function orAbsent<Value>(value: Value | null, format: (value: Value) => string): string {
  return value === null ? ABSENT : format(value);
}

export function describeGauges({ gauges }: Job): string[] {
  return Object.entries(gauges).map(([name, value]): string => `${oneLine(name)} ${measure(value)}`);
}

export function describeWaves({ protocol, every }: Job): string {
  if (protocol === 'none') return 'no waves';
  return { off: 'waves on request', auto: 'waves timed automatically' }[every] ?? `a wave every ${every}`;
}

type Status = JobStatus | WaveStatus | Rank['status'];

const STATUS_COLORS: Record<Status, 'cyan' | 'green' | 'yellow' | 'red' | 'dim'> = {
  starting: 'cyan',
  running: 'cyan',
  finishing: 'cyan',
  succeeded: 'green',
  committed: 'green',
  recovering: 'yellow',
  replaying: 'yellow',
  suspended: 'yellow',
  abandoned: 'yellow',
  failed: 'red',
  damaged: 'red',
  cancelled: 'dim',
  expired: 'dim',
  stopped: 'dim',
};

export function paintStatus(status: Status, colors: Colors): string {
  return colors[STATUS_COLORS[status]](status);
}
