import { type Client, ConnectionError, pages } from '#libs/client';
import type { Job } from '#libs/contracts';
import { EXIT } from '../exit.ts';
import { stderr, stdout } from '../terminal/streams.ts';
import { count, duration, oneLine, plural, printable } from '../terminal/text.ts';
import { outputLines, resultLines, showLogLine } from '../terminal/values.ts';
import { Progress } from './progress.ts';
import { Recoveries } from './recoveries.ts';
import type { SignalListener } from './signals.ts';
import { LogTail, type StoppedStatus, hasStopped, watch } from './watch.ts';

const { colors } = stderr;

export function describeSuspension({ head }: Job, resumeCommand: string): string[] {
  const place = head ? `at wave ${head.wave} (step ${count(head.step)})` : 'with no wave, so it will start over';
  return [`${colors.yellow('■')} Suspended ${place}. To go on:`, `  ${colors.bold(resumeCommand)}`];
}

/** Follows a job until it stops: output and the result to stdout, all else to stderr. */
export class Foreground implements SignalListener {
  private readonly progress = new Progress();
  private readonly startedAtMs = Date.now();
  private readonly logs: LogTail;
  private readonly recoveries: Recoveries;
  private printedOutput: number;
  private branch: number;
  /** Output is released only by a wave or the end, so it is looked for only when this changes. */
  private outputMark = '';
  private finished = false;

  /** `job` is as it was when this run of it began. */
  constructor(
    private readonly client: Client,
    private readonly job: Job,
    private readonly options: { readonly json: boolean; readonly resumeCommand: string },
  ) {
    this.logs = new LogTail(client, job.lastLogLine);
    this.recoveries = new Recoveries(client, job.attempt + 1);
    this.printedOutput = job.printedOutput;
    this.branch = job.branch;
  }

  /** Gives the exit status. */
  async follow(): Promise<number> {
    const { area } = this.progress;
    let job = this.job;
    try {
      for await (job of watch(this.client, job.id)) {
        for await (const lines of this.logs.catchUp(job)) {
          area.printAbove(lines.map((line): string => showLogLine(line, colors)));
        }
        const news = await this.recoveries.news(job);
        if (news.length > 0) area.printAbove(news);
        await this.printOutput(job);
        if (!hasStopped(job.status)) this.progress.update(job);
      }
    } catch (error) {
      if (!(error instanceof ConnectionError)) throw error;
      throw new ConnectionError(`${error.message}\nTo go on from the job's last wave: ${this.options.resumeCommand}`);
    } finally {
      this.finished = true;
      area.show([]);
    }
    const status = job.status as StoppedStatus;
    if (status === 'succeeded')
      await stdout.print(resultLines(job.id, await this.client.result(job.id), this.options.json));
    await stderr.print(this.summarise(job, status));
    return EXIT[status];
  }

  onSuspend(): void {
    this.progress.activity = 'suspending';
    this.suspend(false);
  }

  onArmed(): void {
    this.say('Suspending after a last wave. Press Ctrl-C again to stop at once.');
  }

  onStop(): void {
    this.progress.activity = 'stopping';
    this.suspend(true);
  }

  onWave(): void {
    this.client.takeWave(this.job.id).then(
      ({ wave }): void => this.say(`Taking wave ${wave}.`),
      ({ message }: Error): void => this.say(oneLine(message)),
    );
  }

  private say(line: string): void {
    if (!this.finished) this.progress.area.printAbove([line]);
  }

  private suspend(now: boolean): void {
    // It fails when the job has just ended or the control plane has gone, and `follow` reports either.
    this.client.suspend(this.job.id, now).catch((): void => {});
  }

  private async printOutput({ id, branch, head, status, printedOutput }: Job): Promise<void> {
    // Someone else's restart may inherit older output that this command passed by.
    if (branch !== this.branch) this.printedOutput = Math.min(this.printedOutput, printedOutput);
    this.branch = branch;
    const mark = `${branch} ${head?.wave} ${hasStopped(status)}`;
    if (mark === this.outputMark) return;
    this.outputMark = mark;
    for await (const page of pages((paging) => this.client.output(id, paging), this.printedOutput)) {
      const lines = outputLines(page, this.options.json);
      // With nobody to read it, the output is kept for `resume`.
      if (!(await this.progress.area.aside((): Promise<boolean> => stdout.print(lines)))) return this.onSuspend();
      this.printedOutput = page.at(-1)!.id;
      await this.client.notePrinted(id, this.printedOutput).catch((error: Error): void => {
        if (error instanceof ConnectionError) throw error;
        this.say(`A later resume may repeat this output. ${oneLine(error.message)}`);
      });
    }
  }

  private summarise(job: Job, status: StoppedStatus): string[] {
    switch (status) {
      case 'succeeded': {
        const recoveries = job.recoveries - this.job.recoveries;
        const facts = [
          `Succeeded in ${duration(Date.now() - this.startedAtMs)}`,
          ...(job.step ? [plural(job.step, 'step')] : []),
          ...(job.head ? [`last wave ${job.head.wave}`] : []),
          ...(recoveries > 0 ? [plural(recoveries, 'recovery', 'recoveries')] : []),
        ];
        return [`${colors.green('✔')} ${facts.join(colors.dim(' · '))}`];
      }
      case 'failed':
        return [`${colors.red('✖')} Failed: ${printable(job.error ?? '')}`];
      case 'cancelled':
        return [`${colors.red('✖')} Cancelled.`];
      case 'suspended':
        return describeSuspension(job, this.options.resumeCommand);
    }
  }
}
