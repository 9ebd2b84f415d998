import type { Host } from './host.ts';

const BATCH_CHARACTERS = 64 * 1024;
const MOST_UNTAKEN_BATCHES = 32;

/** Sends emitted values to the control plane in batches. It is the control plane that holds them until release. */
export class Output {
  /** How many values the rank has emitted since the job began. */
  count = 0;
  private batch: string[] = [];
  private batchCharacters = 0;
  private untakenBatches = 0;

  constructor(private readonly host: Pick<Host, 'report'>) {}

  /** True when the program emits faster than the control plane takes its output. */
  get isBackedUp(): boolean {
    return this.untakenBatches > MOST_UNTAKEN_BATCHES;
  }

  onTaken(): void {
    this.untakenBatches--;
  }

  add(json: string): void {
    this.count++;
    this.batch.push(json);
    if ((this.batchCharacters += json.length) >= BATCH_CHARACTERS) this.flush();
  }

  flush(): void {
    if (this.batch.length === 0) return;
    this.host.report({ type: 'output', values: this.batch });
    this.untakenBatches++;
    this.batch = [];
    this.batchCharacters = 0;
  }
}
