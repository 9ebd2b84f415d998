import { readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { fleet } from '../../dashboards/source/fleet.js';
import { job } from '../../dashboards/source/job.js';
import { DASHBOARDS } from './grafana.ts';
import { RULES, promtool, readShipped, shipped } from './prometheus.ts';

const matches = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, found]) => found);
const ALERTS = matches(RULES, /- alert: (\w+)/g);

test('the committed dashboards are what `npm run dashboards` makes', () => {
  expect(DASHBOARDS).toEqual(JSON.parse(JSON.stringify({ fleet, job })));
});

for (const [name, { panels }] of Object.entries(DASHBOARDS)) {
  test(`the panels of the ${name} dashboard fill the grid, each cell once`, () => {
    const cells = panels.flatMap(({ gridPos: { x, y, w, h } }) => {
      expect(x + w).toBeLessThanOrEqual(24);
      return Array.from({ length: w * h }, (_, cell) => (y + Math.floor(cell / w)) * 24 + x + (cell % w));
    });
    expect(cells.toSorted((a, b) => a - b)).toEqual([...cells.keys()]);
  });

  test(`every panel of the ${name} dashboard is described, and reads the chosen data source`, () => {
    for (const { title, description, datasource, targets } of panels.filter(({ type }) => type !== 'row')) {
      expect(description, title).toMatch(/\.$/);
      expect(targets.length, title).toBeGreaterThan(0);
      expect(datasource.uid, title).toBe('${datasource}');
    }
  });
}

test('the dashboards link to each other', () => {
  const linksOf = (dashboard) => new Set(matches(JSON.stringify(dashboard), /"\/d\/([\w-]+)/g));
  expect(linksOf(DASHBOARDS.fleet)).toEqual(new Set([DASHBOARDS.job.uid]));
  expect(linksOf(DASHBOARDS.job)).toEqual(new Set([DASHBOARDS.fleet.uid]));
});

test('every alert has a promtool case that fires and one that does not, and they pass', () => {
  const path = 'prometheus/wavemark-alerts.test.yml';
  const cases = readShipped(path);
  expect(new Set(matches(cases, /alertname: (\w+)\n.*\n.*exp_alerts:\n/g))).toEqual(new Set(ALERTS));
  expect(new Set(matches(cases, /alertname: (\w+),.*exp_alerts: \[\]/g))).toEqual(new Set(ALERTS));
  promtool(['test', 'rules', shipped(path)]);
});

test('every alert points to its own runbook entry, which has commands', () => {
  const page = readFileSync(new URL('../../docs/monitoring.md', import.meta.url), 'utf8');
  const entries = page.split('\n### ').filter((entry) => entry.startsWith('Wavemark'));
  expect(entries.map((entry) => entry.split('\n')[0])).toEqual(ALERTS);
  for (const entry of entries) expect(entry).toMatch(/```sh\n[^`]*^wavemark /m);
  expect(matches(RULES, /runbook: docs\/monitoring.md#(\w+)/g)).toEqual(ALERTS.map((alert) => alert.toLowerCase()));
});
