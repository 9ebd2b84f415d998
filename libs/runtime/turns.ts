import type { Message, Post } from '#libs/comm';
import type { Checkpointer } from './checkpointer.ts';
import type { Activity } from './image.ts';
import { Replay, STEP_TURN } from './journal.ts';
import type { Output } from './output.ts';

/** A message is a handler's turn. `hold` waits for the wave's aim or for output to be taken, `wait` for a message or the end. */
export type Turn = Message | 'step' | 'save' | 'hold' | 'wait' | 'finish' | 'diverged';

/** Decides what a rank does at each safe point. */
export class Turns {
  step = 0;
  /** Steps and handler turns together. */
  work = 0;
  activity: Activity = 'stepping';
  finishAnnounced = false;
  /** Between two steps, the handlers get the messages that were waiting when the first ended. So neither starves. */
  private handlerTurnsLeft: number | undefined = undefined;

  constructor(
    private readonly post: Post,
    private readonly checkpointer: Checkpointer,
    private readonly output: Output,
  ) {}

  next(): Turn {
    if (this.finishAnnounced) return 'finish';
    const { journal, protocol } = this.checkpointer;
    const stepping = this.activity === 'stepping';
    if (journal instanceof Replay) {
      const { dueTurn } = journal;
      if (dueTurn === undefined) return 'diverged';
      if (dueTurn === STEP_TURN) return stepping ? 'step' : 'diverged';
      return this.post.nextForHandler(dueTurn) ?? 'wait';
    }
    const { forHandlers } = this.post;
    this.handlerTurnsLeft ??= forHandlers.size;
    const message = !stepping || this.handlerTurnsLeft > 0 ? forHandlers.first : undefined;
    if (protocol.listening) {
      const verdict = protocol.atSafePoint({ step: this.step, stepping, nextForHandler: message });
      if (verdict !== 'go') return verdict;
    }
    if (this.output.isBackedUp) return 'hold';
    return message ?? (stepping ? 'step' : 'wait');
  }

  beginStep(): void {
    this.checkpointer.journal?.noteTurn(STEP_TURN);
  }

  endStep(activity: Activity): void {
    this.step++;
    this.work++;
    this.activity = activity;
    this.handlerTurnsLeft = undefined;
  }

  beginHandler({ source }: Message): void {
    this.checkpointer.journal?.noteTurn(source);
    if (this.handlerTurnsLeft) this.handlerTurnsLeft--;
  }

  endHandler(): void {
    this.work++;
    if (this.activity !== 'idle') return;
    this.activity = 'stepping';
    this.handlerTurnsLeft = undefined;
  }
}
