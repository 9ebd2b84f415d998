import type { RankReport } from '#libs/contracts';

const THROTTLE_MS = 5;

/** A later report of these kinds says all that an earlier one did, and a rank can make thousands a second. */
function isSuperseded(report: RankReport): boolean {
  return report.type === 'markers' || (report.type === 'still' && report.round === null);
}

/** Passes one attempt's reports on in order, dropping those that a later one makes pointless. */
export class Reporter {
  private readonly held = new Map<RankReport['type'], RankReport>();
  private throttle: NodeJS.Timeout | undefined;

  constructor(private readonly send: (report: RankReport) => void) {}

  readonly report = (report: RankReport): void => {
    if (this.throttle && isSuperseded(report)) return void this.held.set(report.type, report);
    this.flush();
    this.send(report);
    if (isSuperseded(report)) this.startThrottle();
  };

  private startThrottle(): void {
    this.throttle = setTimeout(() => {
      this.throttle = undefined;
      if (this.held.size > 0) this.startThrottle();
      this.flush();
    }, THROTTLE_MS);
  }

  private flush(): void {
    for (const report of this.held.values()) this.send(report);
    this.held.clear();
  }
}
