interface Appointment {
  readonly atMs: number;
  readonly order: number;
  readonly run: () => void;
}

function isBefore(a: Appointment, b: Appointment): boolean {
  return a.atMs < b.atMs || (a.atMs === b.atMs && a.order < b.order);
}

/** Simulated time, and a binary heap of what is to happen in it. Equal times keep their order. */
export class Agenda {
  nowMs = 0;
  private readonly heap: Appointment[] = [];
  private added = 0;

  get nextAtMs(): number {
    return this.heap[0]?.atMs ?? Infinity;
  }

  after(delayMs: number, run: () => void): void {
    this.at(this.nowMs + delayMs, run);
  }

  at(atMs: number, run: () => void): void {
    const { heap } = this;
    const appointment = { atMs, order: this.added++, run };
    let at = heap.length;
    for (; at > 0 && isBefore(appointment, heap[(at - 1) >> 1]); at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
    heap[at] = appointment;
  }

  runNext(): void {
    const { heap } = this;
    const [next] = heap;
    const last = heap.pop()!;
    let at = 0;
    for (let child = 1; child < heap.length; at = child, child = 2 * child + 1) {
      if (child + 1 < heap.length && isBefore(heap[child + 1], heap[child])) child++;
      if (!isBefore(heap[child], last)) break;
      heap[at] = heap[child];
    }
    if (heap.length > 0) heap[at] = last;
    this.nowMs = next.atMs;
    next.run();
  }
}

/** A one-way link that delays each thing by its own amount and still keeps them in order. */
export class Pipe {
  private lastAtMs = 0;

  constructor(
    private readonly agenda: Agenda,
    private readonly delayMs: () => number,
  ) {}

  send(deliver: () => void): void {
    this.lastAtMs = Math.max(this.lastAtMs, this.agenda.nowMs + this.delayMs());
    this.agenda.at(this.lastAtMs, deliver);
  }
}
