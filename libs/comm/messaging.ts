import type { Extension } from '#libs/codec';
import type { Tag } from '#libs/contracts';
import { Communicator, type Shared } from './communicator.ts';
import { show } from './errors.ts';
import { Exchanges } from './exchanges.ts';
import { Group, type GroupState } from './group.ts';
import { isCollectiveContext, WORLD_CONTEXT, type Message } from './message.ts';
import { PhaseTracker } from './phase.ts';
import type { Post } from './post.ts';
import { describeCall } from './signature.ts';

export interface MessagingCounters {
  readonly collectiveCount: number;
  readonly lastContext: number;
}

const MOST_LISTED = 4;

function summarize(descriptions: readonly string[]): string {
  const counts = new Map<string, number>();
  for (const text of descriptions) counts.set(text, (counts.get(text) ?? 0) + 1);
  const listed = [...counts].slice(0, MOST_LISTED);
  const omitted = descriptions.length - listed.reduce((sum, [, count]) => sum + count, 0);
  const parts = listed.map(([text, count]) => (count > 1 ? `${count} × ${text}` : text));
  return [...parts, ...(omitted > 0 ? [`${omitted} more`] : [])].join('; ');
}

/** The program's tag, or for the message of a collective the call. */
export function displayTag({ context, tag, signature, length }: Message): Tag {
  return isCollectiveContext(context) ? describeCall(signature, length) : tag;
}

/** One rank's communicators, as the runtime sees them. */
export class Messaging implements Shared {
  readonly world: Communicator;
  readonly exchanges: Exchanges;
  readonly phases = new PhaseTracker();
  private lastContext = WORLD_CONTEXT;

  constructor(
    readonly post: Post,
    rank: number,
    size: number,
  ) {
    this.exchanges = new Exchanges(post);
    this.world = new Communicator(Group.world(rank, size), this);
  }

  get counters(): MessagingCounters {
    return { collectiveCount: this.world.group.state.collectiveCount, lastContext: this.lastContext };
  }

  set counters({ collectiveCount, lastContext }: MessagingCounters) {
    this.world.group.state.collectiveCount = collectiveCount;
    this.lastContext = lastContext;
  }

  /** True when no call is in progress. */
  get settled(): boolean {
    return this.post.completions.outstanding === 0 && this.exchanges.activeCount === 0;
  }

  /** Lets a communicator be kept in state. */
  get extension(): Extension<Communicator> {
    return {
      name: 'Comm',
      type: Communicator,
      save: (comm) => (comm === this.world ? null : comm.group.state),
      load: (saved) => (saved ? new Communicator(new Group(saved as GroupState, this.world.rank), this) : this.world),
    };
  }

  newContext(): number {
    return (this.lastContext += 2);
  }

  /** What the hook that has just returned left unfinished, and what to do about it. */
  endHook(): string | undefined {
    // In a replay, a message that came in time before may not have been sent again yet.
    const replaying = this.post.completions.journal?.due !== undefined;
    for (let receive = this.post.posted.first; receive && !replaying; receive = receive.next) {
      if (receive.reader.role !== 'program' || receive.isPinned) continue;
      return `${receive.describe()} still pending. Await it, or abort it by its signal and catch the rejection`;
    }
    return this.phases.endHook();
  }

  describeWaits(): string | null {
    return summarize([...this.post.posted].map((receive) => receive.describe())) || null;
  }

  describeUnreceived(): string | null {
    const descriptions = this.post.unconsumed.map((message) => {
      const tag = displayTag(message);
      return `${isCollectiveContext(message.context) ? tag : `tag ${show(tag)}`} from rank ${message.source}`;
    });
    return summarize(descriptions) || null;
  }
}
