import { constants } from 'node:os';

/** npm passes on a Ctrl-C that the terminal has also delivered. */
const ECHO_MS = 100;

export interface SignalListener {
  onSuspend(): void;
  /** From now on, another signal stops the job at once. */
  onArmed(): void;
  onStop(): void;
  onWave(): void;
}

/** A foreground command's signals. With no listener, and on the third, the command just ends, and its job with it. */
export class Signals {
  listener: SignalListener | undefined;
  private received = 0;
  private echoing = false;

  constructor() {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, (): void => this.onEnd(signal));
    process.on('SIGUSR1', (): void => this.listener?.onWave());
  }

  private onEnd(signal: NodeJS.Signals): void {
    if (this.echoing) return;
    const { listener } = this;
    const first = ++this.received === 1;
    if (!listener || this.received > 2) process.exit(128 + constants.signals[signal]);
    this.echoing = true;
    setTimeout((): void => {
      this.echoing = false;
      if (first) listener.onArmed();
    }, ECHO_MS);
    if (first) listener.onSuspend();
    else listener.onStop();
  }
}
