import { regionOf } from '#libs/codec';
import type { Frame, Slot, Wire } from '#libs/contracts';
import { Pipe } from './agenda.ts';
import type { World } from './world.ts';

/** One rank's channels in one attempt. Attempts share no wires, as with the real transports. */
export class SimulatedWire implements Wire {
  framesSent = 0;
  private readonly pipes = new Map<number, Pipe>();
  private inbox: Frame[] = [];
  private taken = 0;
  private reserved: { peer: number; frame: Frame } | undefined;

  constructor(
    private readonly world: World,
    private readonly rank: number,
    private readonly wireOf: (peer: number) => SimulatedWire,
    private readonly onArrival: () => void,
  ) {}

  reserve(peer: number, byteLength: number): Slot {
    const region = regionOf(new ArrayBuffer(Math.ceil(byteLength / 8) * 8));
    this.reserved = { peer, frame: { source: this.rank, region, offset: 0, byteLength } };
    return { region, offset: 0 };
  }

  commit(): void {
    const { peer, frame } = this.reserved!;
    this.framesSent++;
    this.pipeTo(peer).send(() => {
      this.wireOf(peer).accept(frame);
    });
  }

  accept(frame: Frame): void {
    this.inbox.push(frame);
    this.onArrival();
  }

  poll(): Frame | undefined {
    // A ring reuses its memory, so anything that still points to the last frame is a bug.
    this.inbox[this.taken - 1]?.region.bytes.fill(0xdd);
    if (this.taken < this.inbox.length) return this.inbox[this.taken++];
    this.inbox = [];
    this.taken = 0;
    return undefined;
  }

  private pipeTo(peer: number): Pipe {
    let pipe = this.pipes.get(peer);
    if (!pipe) {
      const { agenda, chance, timing } = this.world;
      const typicalMs = timing.frameMs * chance.pick([0.2, 1, 1, 4]);
      this.pipes.set(peer, (pipe = new Pipe(agenda, () => chance.delay(typicalMs))));
    }
    return pipe;
  }
}
