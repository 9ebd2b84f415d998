// Asks Prometheus what Grafana would ask it for a committed dashboard.
import { type Prometheus, readShipped } from './prometheus.ts';

const RANGE_SECONDS = 300;

export const DASHBOARDS = {
  fleet: JSON.parse(readShipped('grafana/fleet.json')),
  job: JSON.parse(readShipped('grafana/job.json')),
};

function interpolate(query: string, variables: Record<string, string>): string {
  const values = { __range: `${RANGE_SECONDS}s`, __rate_interval: '1m', ...variables };
  return query.replaceAll(/\$(\w+)/g, (_, name) => {
    if (!(name in values)) throw new Error(`The dashboard has no variable ${name}: ${query}`);
    return values[name];
  });
}

/** What the menu of a query variable would offer. */
export async function choicesOf(prometheus: Prometheus, { query, regex }): Promise<{ text: string; value: string }[]> {
  const [, series, label] = /^label_values\((.*), (\w+)\)$/.exec(query) ?? [];
  if (label) {
    const values = await prometheus.get(`label/${label}/values`, { 'match[]': series });
    return values.map((value) => ({ text: value, value }));
  }
  const result = await prometheus.query(interpolate(/^query_result\((.*)\)$/.exec(query)![1], {}));
  return result.map(({ metric, value }) => {
    const labels = Object.entries<string>(metric).map(([name, text]) => `${name}="${text}"`);
    return { ...new RegExp(regex.slice(1, -1)).exec(`{${labels.join(',')}} ${value[1]} ${value[0]}`)!.groups } as any;
  });
}

async function seriesOf(prometheus: Prometheus, query: string, instant: boolean): Promise<any[]> {
  if (instant) return prometheus.query(query);
  const end = Date.now() / 1000;
  const range = { start: String(end - RANGE_SECONDS), end: String(end), step: '1' };
  return (await prometheus.get('query_range', { query, ...range })).result;
}

/** For each query of each panel, how many series would be drawn. NaN draws nothing, and nor does a missing label. */
export async function draw(prometheus: Prometheus, dashboard, variables: Record<string, string>) {
  const drawn = [];
  for (const { title, type, targets } of dashboard.panels.filter((panel) => panel.type !== 'row')) {
    for (const { expr, instant, legendFormat = '' } of targets) {
      const labels = [...legendFormat.matchAll(/{{(\w+)}}/g)].map(([, label]) => label);
      const series = (await seriesOf(prometheus, interpolate(expr, variables), instant)).filter(
        ({ metric, value, values = [value] }) =>
          values.some(([, number]) => Number.isFinite(Number(number))) && labels.every((label) => label in metric),
      );
      drawn.push({ title, type, expr, count: series.length });
    }
  }
  return drawn;
}
