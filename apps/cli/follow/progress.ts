import stringWidth from 'string-width';
import type { Job } from '#libs/contracts';
import { LiveArea } from '../terminal/live-area.ts';
import { stderr } from '../terminal/streams.ts';
import { ago, count, describeGauges, measure, percent, plural, roughDuration } from '../terminal/text.ts';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const WIDEST_BAR = 32;
const NARROWEST_BAR = 8;
/** Plain lines come ever more rarely, so that a job of days leaves a log that can be read. */
const FIRST_PLAIN_GAP_MS = 5000;
const LONGEST_PLAIN_GAP_MS = 60_000;

const { colors } = stderr;

/** As many of the parts as fit, from the first on. */
function joinToFit(parts: readonly string[], width: number): string {
  const joined = parts.join(colors.dim(' · '));
  return parts.length > 1 && stringWidth(joined) > width ? joinToFit(parts.slice(0, -1), width) : joined;
}

function bar(fraction: number, width: number): string {
  const filled = Math.round(Math.min(1, Math.max(0, fraction)) * width);
  return colors.cyan('━'.repeat(filled)) + colors.dim('─'.repeat(width - filled));
}

function describeSafety(job: Job): string[] {
  const { head, recoveries, protocol } = job;
  return [
    ...(protocol === 'none' ? [] : [head ? `wave ${head.wave}, ${ago(head.committedAtMs)}` : 'no wave yet']),
    ...(recoveries > 0 ? [plural(recoveries, 'recovery', 'recoveries')] : []),
    ...describeGauges(job),
  ];
}

/** A job's progress on stderr: redrawn in a terminal, and an occasional plain line elsewhere. */
export class Progress {
  readonly area = new LiveArea();
  /** Shown in place of the job's status. */
  activity: string | undefined;
  private frame = 0;
  private plainGapMs = FIRST_PLAIN_GAP_MS;
  private plainAtMs = Date.now();

  update(job: Job): void {
    if (stderr.isTerminal) return this.area.show(this.draw(job, stderr.columns - 3));
    if (Date.now() - this.plainAtMs < this.plainGapMs) return;
    this.plainAtMs = Date.now();
    this.plainGapMs = Math.min(LONGEST_PLAIN_GAP_MS, 2 * this.plainGapMs);
    const fraction = job.progress === null ? [] : [percent(job.progress)];
    this.area.printAbove([joinToFit([...fraction, ...this.describeMotion(job), ...describeSafety(job)], Infinity)]);
  }

  private draw(job: Job, width: number): string[] {
    const spinner = colors.cyan(SPINNER[this.frame++ % SPINNER.length]);
    let lead = '';
    if (job.progress !== null) {
      // Its width follows the window alone, so that it does not jump as the figures change.
      const barWidth = Math.min(WIDEST_BAR, Math.max(NARROWEST_BAR, width - 56));
      lead = `${bar(job.progress, barWidth)} ${colors.bold(percent(job.progress).padStart(3))}  `;
    }
    return [
      `${spinner} ${lead}${joinToFit(this.describeMotion(job), width - stringWidth(lead))}`,
      `  ${joinToFit(describeSafety(job).map(colors.dim), width)}`,
    ];
  }

  private describeMotion({ status, step, stepsPerSecond, remainingMs }: Job): string[] {
    const position = step === null ? [] : [`step ${count(step)}`];
    if (this.activity !== undefined || status !== 'running') return [this.activity ?? status, ...position];
    const parts = [
      ...(remainingMs === null ? [] : [`${roughDuration(remainingMs)} left`]),
      ...(stepsPerSecond ? [`${measure(stepsPerSecond)} steps/s`] : []),
      ...position,
    ];
    return parts.length > 0 ? parts : [status];
  }
}
