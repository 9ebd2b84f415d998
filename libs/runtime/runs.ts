/** Appends to a flat list of (first value, count) pairs, each a run whose values grow by `stride`. */
export function appendToRuns(runs: number[], value: number, stride: 0 | 1): boolean {
  const end = runs.length;
  const extendsLast = end > 0 && runs[end - 2] + stride * runs[end - 1] === value;
  if (extendsLast) runs[end - 1]++;
  else runs.push(value, 1);
  return !extendsLast;
}

export class RunReader {
  private at = 0;
  private used = 0;

  constructor(
    private readonly runs: readonly number[],
    private readonly stride: 0 | 1,
  ) {}

  get next(): number | undefined {
    return this.at < this.runs.length ? this.runs[this.at] + this.stride * this.used : undefined;
  }

  take(): number | undefined {
    const { next } = this;
    if (next !== undefined && ++this.used === this.runs[this.at + 1]) {
      this.at += 2;
      this.used = 0;
    }
    return next;
  }
}
