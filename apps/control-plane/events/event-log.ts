import { Injectable } from '@nestjs/common';
import type { JobEvent, ServerEvent } from '#libs/contracts';
import { DataDirectory } from '../storage/data-directory.ts';

const REMEMBERED_EVENTS = 10_000;

type Listener = (id: string, event: ServerEvent) => void;

/** The newest events, kept so that a client that lost its connection can catch up. */
@Injectable()
export class EventLog {
  private readonly ring: JobEvent[] = [];
  private readonly listeners = new Set<Listener>();
  private count = 0;

  constructor(private readonly directory: DataDirectory) {}

  get lastId(): string {
    return this.idOf(this.count);
  }

  publish(event: JobEvent): void {
    this.ring[++this.count % REMEMBERED_EVENTS] = event;
    this.flash(event);
  }

  /** For events that the next of their kind makes worthless. They are not kept. */
  flash(event: JobEvent): void {
    for (const listener of this.listeners) listener(this.lastId, event);
  }

  /** Gives the function that ends the subscription. */
  subscribe(listener: Listener, lastEventId: string | undefined): () => void {
    if (lastEventId !== undefined) this.replay(listener, lastEventId);
    this.listeners.add(listener);
    return (): void => void this.listeners.delete(listener);
  }

  private replay(listener: Listener, lastEventId: string): void {
    const seen = Number(/-(\d+)$/.exec(lastEventId)?.[1]);
    const known = lastEventId === this.idOf(seen) && seen <= this.count && this.count - seen <= REMEMBERED_EVENTS;
    if (!known) return listener(this.lastId, { type: 'reset' });
    for (let next = seen + 1; next <= this.count; next++)
      listener(this.idOf(next), this.ring[next % REMEMBERED_EVENTS]);
  }

  private idOf(count: number): string {
    return `${this.directory.instance}-${count}`;
  }
}
