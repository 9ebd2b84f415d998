import type { Worker } from 'node:worker_threads';
import { DamagedChunkError } from '#libs/chunks';
import type { Assignment, FailureKind, RankCommand, RankReport } from '#libs/contracts';
import { openTransport, sharedMemoryAvailable, type TransportService } from '#libs/transport';
import { Board } from './board.ts';
import { Heart } from './heart.ts';
import { Reporter } from './reporter.ts';
import type { LoadMessage, StartMessage, WorkerMessage } from './thread-messages.ts';
import type { WaveStorage } from './wave-storage.ts';
import { endProcessGroup, type Workers } from './workers.ts';

/** When a channel breaks because its peer died, the agent's report of the death is the better one. Let it go first. */
const BROKEN_CHANNEL_GRACE_MS = 500;

export interface DaemonParts {
  readonly workers: Workers;
  readonly storage: WaveStorage;
  readonly send: (attempt: number, report: RankReport) => void;
}

/** The service thread's side of one attempt: it stays responsive however long the Worker computes. */
export class RankAttempt {
  private readonly board: Board;
  private readonly heart: Heart;
  private readonly worker: Worker;
  private readonly report: (report: RankReport) => void;
  private readonly started: Promise<void>;
  private transport: TransportService | undefined;
  private onConnect: (addresses: string[] | undefined) => void = () => {};
  private ended = false;

  /** `previousEnded` settles when the last attempt has let go of its image memory and of the program's resources. */
  constructor(
    private readonly assignment: Assignment,
    private readonly previousEnded: Promise<void>,
    private readonly parts: DaemonParts,
  ) {
    this.report = new Reporter((report) => this.ended || parts.send(assignment.attempt, report)).report;
    this.board = Board.create(assignment.setup.size);
    this.heart = new Heart(this.board, this.report);
    this.worker = parts.workers
      .take()
      .on('message', (message: WorkerMessage) => this.ended || this.onWorkerMessage(message))
      .on('error', (error: Error) => this.fail('broken', error.message))
      .on('exit', (code) =>
        this.fail('fatal', `The program called process.exit(${code}). Return 'done' from step, or throw.`),
      );
    this.worker.postMessage({ assignment, boardMemory: this.board.buffer } satisfies LoadMessage);
    this.started = this.start().catch((error: Error) => {
      this.fail(error instanceof DamagedChunkError ? 'damaged' : 'broken', error.message);
    });
  }

  onCommand(command: RankCommand): void {
    if (command.type === 'connect') return this.onConnect(command.addresses);
    this.worker.postMessage(command);
    this.board.raiseCommandFlag();
    this.transport?.wake();
    // Read after the flag is up: the Worker is then sure to see the warning by the end of the step that it is in.
    if (command.type === 'warn') this.report({ type: 'warned', wave: command.wave, ...this.board.position });
  }

  async end(): Promise<void> {
    this.ended = true;
    this.heart.stop();
    this.onConnect(undefined);
    this.parts.storage.discard();
    await Promise.all([this.parts.workers.end(this.worker), this.started, this.previousEnded]);
    // Like its timers, the program's child processes must not outlive a rollback.
    if (this.board.hadChildProcess) endProcessGroup();
    this.transport?.close();
  }

  private async start(): Promise<void> {
    const { rank, attempt, restore, setup } = this.assignment;
    const connected = new Promise<string[] | undefined>((resolve) => (this.onConnect = resolve));
    const kind = setup.transport === 'auto' ? (sharedMemoryAvailable() ? 'shm' : 'tcp') : setup.transport;
    const onBroken = (peer: number, reason: string): void => this.onBroken(peer, reason);
    this.transport = await openTransport({ kind, rank, size: setup.size, attempt, secret: setup.secret, onBroken });
    // Until it says that it listens, this process can still be replaced without costing the attempt.
    await this.previousEnded;
    this.report({ type: 'listening', address: this.transport.address });

    const loaded = await this.parts.storage.load(restore);
    const addresses = await connected;
    if (!addresses || this.ended) return;
    const { ticket, transfer } = this.transport.connect(addresses);
    this.worker.postMessage({ ticket, ...loaded } satisfies StartMessage, transfer);
  }

  private onWorkerMessage(message: WorkerMessage): void {
    const { storage } = this.parts;
    switch (message.type) {
      case 'report':
        return this.onWorkerReport(message.report);
      case 'image': {
        const { wave, buffer, byteLength } = message;
        return void storage.writeImage(wave, buffer, byteLength, this.report).then(() => this.board.settleImage());
      }
      case 'log':
        return void storage.writeLog(message.wave, message.log, this.report);
      case 'discard':
        return storage.discard();
      case 'gauge':
        return void this.heart.gaugeNames.push(message.name);
      case 'waitingFor':
        this.heart.waitingFor = message.calls;
        return;
      case 'broken':
        return this.onBroken(message.peer, message.reason);
    }
  }

  private onWorkerReport(report: RankReport): void {
    if (report.type === 'running') this.parts.workers.warmUpSoon();
    // What the control plane shows must be right at these moments, however soon after the last beat they come.
    const isLandmark = report.type === 'running' || report.type === 'failed';
    if (isLandmark || (report.type === 'still' && report.activity === 'finished')) this.heart.beat();
    this.report(report);
  }

  private onBroken(peer: number, reason: string): void {
    setTimeout(() => this.fail('broken', `its channel with rank ${peer} broke: ${reason}`), BROKEN_CHANNEL_GRACE_MS);
  }

  private fail(kind: FailureKind, message: string): void {
    const { step } = this.board.position;
    this.report({ type: 'failed', kind, step, work: step, message });
  }
}
