import { Counter, Gauge, type Registry } from 'prom-client';

export type Labels = Record<string, string | number>;

/** Null and undefined give no series. */
type Value = number | null | undefined;

/** A metric whose values are read at each scrape. One whose name ends in `_total` is a counter. */
export type Family<Subject> =
  | readonly [name: string, help: string, read: (subject: Subject) => Value]
  | readonly [name: string, help: string, read: (subject: Subject) => Record<string, Value>, label: string];

export function seconds(durationMs: Value): Value {
  return durationMs && durationMs / 1000;
}

export function register<Subject>(
  registry: Registry,
  families: readonly Family<Subject>[],
  subjects: readonly (readonly [Labels, Subject])[],
): void {
  if (subjects.length === 0) return;
  for (const [name, help, read, label] of families) {
    const labelNames = [...Object.keys(subjects[0][0]), ...(label === undefined ? [] : [label])];
    const options = { name: `wavemark_${name}`, help, labelNames, registers: [registry] };
    const metric = name.endsWith('_total') ? new Counter(options) : new Gauge(options);
    const add = (labels: Labels, value: Value): void => {
      if (typeof value === 'number') metric.inc(labels, value);
    };
    for (const [labels, subject] of subjects) {
      if (label === undefined) add(labels, read(subject) as Value);
      else for (const [key, value] of Object.entries(read(subject)!)) add({ ...labels, [label]: key }, value as Value);
    }
  }
}
