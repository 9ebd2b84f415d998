import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { Injectable } from '@nestjs/common';
import type { Run } from '../runs/run.ts';

export const SESSION_HEADER = 'wavemark-session';

function abandon(run: Run): void {
  run.stop('suspended', 'the command that ran the job ended');
}

/** The commands that are using this control plane. Each holds a connection, so even SIGKILL ends its session. */
@Injectable()
export class Sessions extends EventEmitter<{ idle: [] }> {
  private readonly open = new Set<string>();
  private readonly owners = new Map<Run, string>();

  get idle(): boolean {
    return this.open.size === 0;
  }

  begin(): string {
    const session = randomUUID();
    this.open.add(session);
    return session;
  }

  end(session: string): void {
    if (!this.open.delete(session)) return;
    for (const [run, owner] of this.owners) if (owner === session) abandon(run);
    if (this.idle) this.emit('idle');
  }

  /** Makes the run's ranks end with the session. */
  tie(run: Run, session: string | undefined): void {
    if (session === undefined) return;
    if (!this.open.has(session)) return abandon(run);
    this.owners.set(run, session);
    void Promise.allSettled([run.ended]).then((): boolean => this.owners.delete(run));
  }

  ownerOf(run: Run): string | undefined {
    return this.owners.get(run);
  }
}
