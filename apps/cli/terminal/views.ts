import truncate from 'cli-truncate';
import type { Job, Rank, Wave } from '#libs/contracts';
import { stdout } from './streams.ts';
import { table } from './table.ts';
import {
  ago,
  bytes,
  count,
  describeGauges,
  describeWaves,
  duration,
  oneLine,
  orAbsent,
  paintStatus,
  percent,
  plural,
  printable,
} from './text.ts';

const LABEL_WIDTH = 11;
const LONGEST_VALUE = 500;

const { colors } = stdout;

export function jobsTable(jobs: readonly Job[]): string[] {
  return table(jobs, [
    { title: 'JOB', cell: (job) => job.id },
    { title: 'NAME', cell: (job) => oneLine(job.name), kind: 'text' },
    { title: 'STATUS', cell: (job) => paintStatus(job.status, colors) },
    { title: 'DONE', cell: (job) => orAbsent(job.progress, percent), kind: 'number', optional: true },
    { title: 'RANKS', cell: (job) => count(job.size), kind: 'number', optional: true },
    { title: 'STEP', cell: (job) => orAbsent(job.step, count), kind: 'number', optional: true },
    { title: 'WAVE', cell: (job) => orAbsent(job.lastWave, String), kind: 'number', optional: true },
    { title: 'STARTED', cell: (job) => ago(job.createdAtMs), optional: true },
  ]);
}

export function ranksTable(ranks: readonly Rank[]): string[] {
  return table(ranks, [
    { title: 'RANK', cell: (rank) => String(rank.rank), kind: 'number' },
    { title: 'STATUS', cell: (rank) => paintStatus(rank.status, colors) },
    { title: 'STEP', cell: (rank) => orAbsent(rank.step, count), kind: 'number' },
    { title: 'PID', cell: (rank) => String(rank.pid ?? ''), kind: 'number', optional: true },
    { title: 'MEMORY', cell: (rank) => orAbsent(rank.memoryBytes, bytes), kind: 'number', optional: true },
    { title: 'HOST', cell: (rank) => oneLine(rank.host ?? ''), kind: 'text', optional: true },
    { title: 'WAITING FOR', cell: (rank) => oneLine(rank.waitingFor ?? ''), kind: 'text' },
  ]);
}

function annotate({ wave, parent, exact, pinned, reason }: Wave, { head }: Job): string {
  const notes = [
    wave === head?.wave && 'head',
    pinned && 'pinned',
    exact && 'exact',
    parent !== null && parent !== wave - 1 && `from ${parent}`,
    reason !== null && oneLine(reason),
  ];
  return notes.filter(Boolean).join(', ');
}

export function wavesTable(waves: readonly Wave[], job: Job): string[] {
  const measured = { kind: 'number', optional: true } as const;
  return table(waves, [
    { title: 'WAVE', cell: (wave) => String(wave.wave), kind: 'number' },
    { title: 'STATUS', cell: (wave) => paintStatus(wave.status, colors) },
    { title: 'STEP', cell: (wave) => orAbsent(wave.step, count), kind: 'number' },
    { title: 'TAKEN', cell: (wave) => ago(wave.openedAtMs), ...measured },
    { title: 'TOOK', cell: (wave) => orAbsent(wave.durationMs, duration), ...measured },
    { title: 'PAUSE', cell: (wave) => orAbsent(wave.pauseMs, duration), ...measured },
    { title: 'STATE', cell: (wave) => orAbsent(wave.stateBytes, bytes), ...measured },
    { title: 'STORED', cell: (wave) => orAbsent(wave.storedBytes, bytes), ...measured },
    { title: 'LOGGED', cell: (wave) => orAbsent(wave.loggedMessages, count), ...measured },
    { title: 'NOTES', cell: (wave) => annotate(wave, job), kind: 'text' },
  ]);
}

/** `result` is JSON text. */
export function describeJob(job: Job, result: string | undefined): string[] {
  const { head, step, progress, endedAtMs } = job;
  const list = (...parts: (string | false)[]): string => parts.filter(Boolean).join(' · ');
  const args = JSON.stringify(job.args);
  const fields = {
    Status: list(
      paintStatus(job.status, colors),
      progress !== null && percent(progress),
      step !== null && `step ${count(step)}`,
    ),
    Program: oneLine(job.program),
    Arguments: args === '{}' ? '' : oneLine(args),
    Setup: list(plural(job.size, 'rank'), describeWaves(job), `seed ${job.seed}`),
    Started: list(ago(job.createdAtMs), endedAtMs !== null && `stopped ${ago(endedAtMs)}`),
    'Last wave': head ? list(String(head.wave), `step ${count(head.step)}`, ago(head.committedAtMs)) : 'none',
    Recoveries: job.recoveries > 0 ? count(job.recoveries) : '',
    Gauges: list(...describeGauges(job)),
    Result: oneLine(result ?? ''),
  };
  const width = Math.min(LONGEST_VALUE, stdout.columns - LABEL_WIDTH - 1);
  return [
    `${colors.bold(oneLine(job.name))} ${colors.dim(`· job ${job.id}`)}`,
    ...Object.entries(fields)
      .filter(([, value]): boolean => value !== '')
      .map(
        ([label, value]) =>
          `${colors.dim(label.padEnd(LABEL_WIDTH))} ${truncate(value.slice(0, 2 * LONGEST_VALUE), width)}`,
      ),
    ...(job.error === null ? [] : ['', printable(job.error)]),
  ];
}
