import { Exchange, LANE_COUNT } from './exchange.ts';
import type { Group } from './group.ts';
import type { Message } from './message.ts';
import type { Post } from './post.ts';
import type { Call } from './signature.ts';

const RECENT_COUNT = 256;
/** Calls this far apart on one communicator are never in progress together. */
const NUMBER_RANGE = 2 ** 22;

function keyOf(context: number, number: number): number {
  return context * NUMBER_RANGE + (number % NUMBER_RANGE);
}

/** A rank's collective calls: those in progress, and recent ones, against which stray messages are still checked. */
export class Exchanges {
  private readonly active = new Map<number, Exchange>();
  private readonly recent: (Exchange | undefined)[] = Array.from({ length: RECENT_COUNT });

  constructor(private readonly post: Post) {
    post.screen = (message): boolean => this.find(message)?.admits(message) ?? true;
  }

  get activeCount(): number {
    return this.active.size;
  }

  /** Starts the algorithm at once, so that its inputs are captured at the call. */
  async run<Value>(group: Group, call: Call, algorithm: (exchange: Exchange) => Promise<Value>): Promise<Value> {
    const exchange = new Exchange(this.post, group, call);
    const key = keyOf(exchange.context, exchange.number);
    this.active.set(key, exchange);
    try {
      if (this.post.unexpected.size > 0) exchange.checkEarlierArrivals();
      const value = await algorithm(exchange);
      if (group.size === 1 && !this.post.completions.mayCompleteNow()) await this.post.completions.takeTurn();
      if (exchange.unfinishedSends) await Promise.all(exchange.unfinishedSends);
      if (exchange.error) throw exchange.error;
      return value;
    } finally {
      exchange.close();
      this.active.delete(key);
      this.recent[exchange.number % RECENT_COUNT] = exchange;
    }
  }

  private find({ context, tag }: Message): Exchange | undefined {
    const number = Math.floor((tag as number) / LANE_COUNT);
    const exchange = this.active.get(keyOf(context, number)) ?? this.recent[number % RECENT_COUNT];
    return exchange?.context === context && exchange.number === number ? exchange : undefined;
  }
}
