import type { Job } from '#libs/contracts';

const WINDOW_MS = 10_000;
const SHORTEST_SPAN_MS = 400;

interface Sample {
  readonly atMs: number;
  readonly step: number;
  readonly progress: number | null;
}

/** How fast a job has moved lately. A sample is taken only when it moves, so steps of minutes are measured too. */
export class Pace {
  private samples: Sample[] = [];

  get stepsPerSecond(): number | undefined {
    return this.perSecond(({ step }): number => step) || undefined;
  }

  get remainingMs(): number | undefined {
    const rate = this.perSecond(({ progress }): number => progress ?? NaN);
    return rate > 0 ? (1000 * (1 - this.samples.at(-1)!.progress!)) / rate : undefined;
  }

  note({ status, step, stepAtMs, progress }: Pick<Job, 'status' | 'step' | 'stepAtMs' | 'progress'>): void {
    const last = this.samples.at(-1);
    if (status !== 'running' || step === null || stepAtMs === null) return;
    if (step === last?.step && progress === last.progress) return;
    // After a rollback, or once there is a first progress report, the old samples would mislead.
    if (last && (step < last.step || (last.progress === null && progress !== null))) this.samples = [];
    this.samples.push({ atMs: stepAtMs, step, progress });
    while (this.samples.length > 2 && this.samples[1].atMs < stepAtMs - WINDOW_MS) this.samples.shift();
  }

  private perSecond(valueOf: (sample: Sample) => number): number {
    const [first, last] = [this.samples[0], this.samples.at(-1)];
    if (!last || last.atMs - first.atMs < SHORTEST_SPAN_MS) return NaN;
    return (1000 * (valueOf(last) - valueOf(first))) / (last.atMs - first.atMs);
  }
}
