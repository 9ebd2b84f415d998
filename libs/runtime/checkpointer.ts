import { preview, type Codec } from '#libs/codec';
import { displayTag, type Message, type Post } from '#libs/comm';
import type { LoggedMessage, WaveReport } from '#libs/contracts';
import type { Protocol, ProtocolActions, ProtocolFactory } from '#libs/protocol';
import type { Channels } from './channels.ts';
import { Failure } from './failure.ts';
import type { Host, SavedRank } from './host.ts';
import { digestOf, readImage, readLog, writeImage, writeLog, type Counters, type Image } from './image.ts';
import { JOURNAL_LIMIT_MIB, Recording, Replay, type Journal } from './journal.ts';

export interface CheckpointerParts {
  readonly rank: number;
  readonly host: Host;
  readonly channels: Channels;
  readonly post: Post;
  readonly stateCodec: Codec;
  readonly fail: (failure: Failure) => void;
}

/** Carries out the protocol's actions: images, logs, and the journal that is being written or followed. */
export class Checkpointer implements ProtocolActions<Message> {
  readonly protocol: Protocol<Message>;
  journal: Journal | undefined = undefined;
  /** The open wave's journal, which outlives its stop until the log is stored. */
  private recording: Recording | undefined = undefined;

  constructor(
    createProtocol: ProtocolFactory,
    private readonly parts: CheckpointerParts,
  ) {
    this.protocol = createProtocol(this);
  }

  /** What a restored rank still expects to happen as it did before. */
  get replayOutstanding(): string | undefined {
    return this.journal instanceof Replay ? 'its journal is not used up' : this.protocol.outstanding;
  }

  /** Call only when the program has run as far as it can, because the end of a journal changes how calls complete. */
  endReplayIfUsedUp(): void {
    if (this.journal instanceof Replay && this.journal.usedUp) this.stopJournal();
  }

  save(state: object, counters: Omit<Counters, 'sent'>): void {
    const { host, channels, post, stateCodec } = this.parts;
    const startedAtMs = host.outside.performanceNow();
    const { cut, markersTo, markersFrom } = this.protocol.save({
      arrived: channels.counts('arrived'),
      unconsumed: post.unconsumed,
      peersSentTo: channels.peersSentTo,
    });
    const image = { state, counters: { ...counters, sent: channels.counts('sent') }, cut };
    const stateBytes = writeImage(image, stateCodec, host.store);
    const { step, work, outputCount } = counters;
    host.report({
      type: 'saved',
      wave: cut.wave,
      step,
      work,
      outputCount,
      markersTo: [...markersTo],
      markersFrom,
      earlyMessages: cut.early.length,
      pauseMs: host.outside.performanceNow() - startedAtMs,
      stateBytes,
    });
    host.store.storeImage(cut.wave, stateBytes);
  }

  restore(saved: SavedRank): Image {
    const { channels, post, stateCodec } = this.parts;
    const image = readImage(saved, stateCodec);
    const { late, journal } = readLog(saved.log);
    const { arrived, unconsumed } = this.protocol.restore(image.cut, late);
    channels.setCounts('sent', image.counters.sent);
    channels.setCounts('arrived', arrived);
    for (const message of unconsumed) post.arrive(message);
    if (journal) this.useJournal(new Replay(journal));
    return image;
  }

  digest(message: Message): string {
    return digestOf(message);
  }

  keep(message: Message): void {
    message.keep();
  }

  sendMarker(peer: number, wave: number): void {
    this.parts.channels.sendMarker(peer, wave);
  }

  report(report: WaveReport): void {
    this.parts.host.report(report);
  }

  startJournal(): void {
    this.useJournal((this.recording = new Recording()));
  }

  stopJournal(): void {
    this.journal = undefined;
    this.parts.post.completions.endJournal();
  }

  storeLog({ wave, late, markersFrom, withJournal }: Parameters<ProtocolActions<Message>['storeLog']>[0]): void {
    const journal = withJournal ? this.recording!.entries : null;
    this.recording = undefined;
    if (journal === undefined) {
      return this.report({
        type: 'waveFailed',
        wave,
        reason: `its journal passed the limit of ${JOURNAL_LIMIT_MIB} MiB`,
      });
    }
    this.report({ type: 'logged', wave, markersFrom, messages: late.map((message) => this.describe(message)) });
    this.parts.host.store.storeLog(wave, writeLog({ late, journal }));
  }

  discard(): void {
    this.recording = undefined;
    this.parts.host.store.discard();
  }

  diverge(reason: string): void {
    this.parts.fail(new Failure('diverged', reason));
  }

  private useJournal(journal: Journal): void {
    this.journal = this.parts.post.completions.journal = journal;
  }

  private describe(message: Message): LoggedMessage {
    const { source, sequence, region, offset, byteLength } = message;
    return {
      source,
      destination: this.parts.rank,
      tag: displayTag(message),
      sequence,
      byteLength: message.visibleBytes,
      preview: preview(region, offset, byteLength),
    };
  }
}
