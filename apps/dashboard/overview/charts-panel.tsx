import { ChartLine } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Sample } from '#libs/client';
import { useJobQuery } from '../api/queries.ts';
import { Empty } from '../ui/empty.tsx';
import { LineChart } from '../ui/line-chart.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Panel } from '../ui/panel.tsx';
import styles from './overview.module.css';

interface Charts {
  timesMs: number[];
  series: [title: string, values: (number | null)[]][];
}

function chartsOf(samples: Sample[]): Charts {
  // An empty point between two attempts breaks the line there.
  const points = samples.flatMap((sample, index): { atMs: number; sample?: Sample }[] => {
    const point = { atMs: sample.atMs, sample };
    return index > 0 && samples[index - 1].attempt !== sample.attempt ? [{ atMs: sample.atMs - 1 }, point] : [point];
  });
  const values = (pick: (sample: Sample) => number | null): (number | null)[] =>
    points.map(({ sample }) => (sample ? pick(sample) : null));
  const gauges = new Set(samples.flatMap((sample) => Object.keys(sample.gauges)));
  const gauge = (name: string) => (sample: Sample) => (Object.hasOwn(sample.gauges, name) ? sample.gauges[name] : null);
  return {
    timesMs: points.map(({ atMs }) => atMs),
    series: [
      ['Step', values(({ step }) => step)],
      ['Steps a second', values(({ stepsPerSecond: rate }) => rate && Number(rate.toPrecision(3)))],
      ...[...gauges].map((name): Charts['series'][number] => [name, values(gauge(name))]),
    ],
  };
}

export function ChartsPanel({ job }: { job: string }): ReactNode {
  const charts = useJobQuery(job, 'pulse', ['charts'], async (client) => chartsOf(await client.samples(job)));
  return (
    <Panel title="Pace and gauges" hint="A line breaks where a new attempt begins">
      <Loaded query={charts}>
        {({ timesMs, series }) =>
          timesMs.length < 2 ? (
            <Empty icon={ChartLine} title="Too few samples to draw">
              A running job is sampled once a second.
            </Empty>
          ) : (
            <div className={styles.charts}>
              {series.map(([title, values], index) => (
                <LineChart key={index} title={title} timesMs={timesMs} values={values} />
              ))}
            </div>
          )
        }
      </Loaded>
    </Panel>
  );
}
