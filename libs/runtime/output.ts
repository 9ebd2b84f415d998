import type { Host } from './host.ts';

const BATCH_CHARACTERS = 64 * 1024;

/** Sends emitted values to the control plane in batches. It is the control plane that holds them until release. */
export class Output {
  /** How many values the rank has emitted since the job began. */
  count = 0;
  private batch: string[] = [];
  private batchCharacters = 0;

  constructor(private readonly host: Pick<Host, 'report'>) {}

  add(json: string): void {
    this.count++;
    this.batch.push(json);
    if ((this.batchCharacters += json.length) >= BATCH_CHARACTERS) this.flush();
  }

  flush(): void {
    if (this.batch.length === 0) return;
    this.host.report({ type: 'output', values: this.batch });
    this.batch = [];
    this.batchCharacters = 0;
  }
}
