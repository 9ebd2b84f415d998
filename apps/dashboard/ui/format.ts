export const ABSENT = '–';

const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const threeDigits = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
const sixDigits = new Intl.NumberFormat('en', { maximumSignificantDigits: 6 });
const compact = new Intl.NumberFormat('en', { maximumSignificantDigits: 6, notation: 'compact' });
const share = new Intl.NumberFormat('en', { style: 'percent', maximumFractionDigits: 1, roundingMode: 'floor' });
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium', hourCycle: 'h23' });
const day = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });
const conjunction = new Intl.ListFormat('en-GB');

const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];
const NAMED_RANKS = 4;

export const count = (value: number): string => whole.format(value);
/** Rounded down, so that 100% means finished. */
export const percent = (fraction: number): string => share.format(fraction);
export const timeOfDay = (atMs: number): string => clock.format(atMs);
export const dayOfYear = (atMs: number): string => day.format(atMs);
export const dateAndTime = (atMs: number): string => calendar.format(atMs);
export const plural = (value: number, noun: string): string => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;

/** The time alone for today, and the day too for any other. */
export function moment(atMs: number): string {
  const isToday = new Date(atMs).toDateString() === new Date().toDateString();
  return isToday ? timeOfDay(atMs) : `${dayOfYear(atMs)}, ${timeOfDay(atMs)}`;
}

function inEveryRange(value: number, ordinary: Intl.NumberFormat): string {
  const size = Math.abs(value);
  return size !== 0 && (size < 1e-3 || size >= 1e12) ? value.toExponential(2) : ordinary.format(value);
}

export const measure = (value: number): string => inEveryRange(value, Math.abs(value) < 1000 ? threeDigits : whole);
/** For a program's own figures, whose later digits may be the point. */
export const reading = (value: number): string => inEveryRange(value, Math.abs(value) < 1e5 ? sixDigits : whole);
export const axisTick = (value: number): string => inEveryRange(value, compact);

export function bytes(value: number): string {
  const unit = BYTE_UNITS.findLastIndex((_, power) => power === 0 || value >= 1024 ** power);
  return `${measure(value / 1024 ** unit)} ${BYTE_UNITS[unit]}`;
}

/** Whole seconds at the finest, for figures that tick. */
export function span(ms: number): string {
  const seconds = Math.floor(Math.max(0, ms) / 1000);
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  if (seconds < 86_400) return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
  return `${Math.floor(seconds / 86_400)} d ${Math.floor(seconds / 3600) % 24} h`;
}

export function ago(ms: number): string {
  return ms < 1000 ? 'just now' : `${span(ms)} ago`;
}

export function duration(ms: number): string {
  if (ms < 999.5) return `${threeDigits.format(Number(ms.toFixed(ms < 10 ? 2 : 0)))} ms`;
  return ms < 59_950 ? `${(ms / 1000).toFixed(1)} s` : span(ms + 50);
}

export function orAbsent<Value>(value: Value | null | undefined, format: (value: Value) => string): string {
  return value === null || value === undefined ? ABSENT : format(value);
}

/** "rank 3", "ranks 1 and 2", "ranks 1, 2, 3, 4 and 9 more". */
export function rankList(ranks: readonly number[]): string {
  const more = ranks.length > NAMED_RANKS ? [`${count(ranks.length - NAMED_RANKS)} more`] : [];
  const names = conjunction.format([...ranks.slice(0, NAMED_RANKS).map(String), ...more]);
  return `${ranks.length === 1 ? 'rank' : 'ranks'} ${names}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
