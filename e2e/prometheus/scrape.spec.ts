import { killRanks } from '../faults.ts';
import { expect } from '../support/index.ts';
import { TICKER } from '../support/ticker.ts';
import { DASHBOARDS, choicesOf, draw } from './grafana.ts';
import { RULES, promtool, test } from './prometheus.ts';

const NAME = 'night "run" \\ {a="b"} $job';
/** More than a chart of chosen ranks may draw. */
const RANKS = 6;

test('a real Prometheus follows a job through waves, kills and its end', async ({ wavemark, api, prometheus }) => {
  const job = await api.submit({ program: TICKER, name: NAME, ranks: RANKS, every: '1s', args: { stepMs: 50 } });
  const ofJob = `{job_id="${job}"}`;
  const firing = (name: string) => `ALERTS{alertname=~"${name}", alertstate="firing"}`;

  await test.step('three kills raise the restart loop alert, and nothing else', async () => {
    await prometheus.until(`wavemark_job_recoveries_total${ofJob} == 0`);
    for (const rank of [0, 1, 2]) {
      // A job that saves nothing between its restarts is failed.
      const { lastWave } = await api.untilJob(job, 'running');
      await api.untilJob(job, (now) => now.lastWave !== lastWave);
      expect(await prometheus.query(firing('.+'))).toEqual([]);
      await killRanks(api, job, [rank]);
    }
    expect(await prometheus.until(firing('.+'))).toMatchObject([
      { alertname: 'WavemarkRestartLoop', job_id: job, job_name: NAME },
    ]);
  });

  await test.step('every variable offers the right choice', async () => {
    const instance = new URL(api.url).host;
    const variables = Object.values(DASHBOARDS).flatMap(({ templating }) => templating.list);
    const queried = variables.filter(({ type }) => type === 'query');
    expect(await Promise.all(queried.map((variable) => choicesOf(prometheus, variable)))).toEqual([
      [{ text: instance, value: instance }],
      [{ text: `${NAME} · ${job}`, value: job }],
    ]);
  });

  await test.step('every query of every panel returns data, and no chart has a line for each rank', async () => {
    let drawn = [];
    await expect(async () => {
      const ofFleet = await draw(prometheus, DASHBOARDS.fleet, { instance: '.*' });
      drawn = [...ofFleet, ...(await draw(prometheus, DASHBOARDS.job, { job }))];
      expect(drawn.filter(({ count }) => count === 0)).toEqual([]);
    }).toPass({ timeout: 45_000 });
    const rankCharts = drawn.filter(({ type, expr }) => type === 'timeseries' && expr.includes('wavemark_rank_'));
    expect(Math.max(...rankCharts.map(({ count }) => count))).toBe(RANKS - 1);
  });

  await test.step('every series that an alert reads exists, and promtool finds no fault in the metrics', async () => {
    for (const [selector] of RULES.matchAll(/\b(up|wavemark_\w+)\b({.*?})?/g)) await prometheus.until(selector);
    const { token } = await api.asViewer();
    const text = await (await fetch(`${api.url}/metrics`, { headers: { authorization: `Bearer ${token}` } })).text();
    expect(text).toContain(job);
    promtool(['check', 'metrics'], text);
  });

  await test.step('the series and the alert of an ended job go away', async () => {
    wavemark.write('stop');
    await api.untilJob(job, 'succeeded');
    // A failed scrape also ends series, so the same instant must show a good one.
    await prometheus.until(`absent(${ofJob}) and on () wavemark_jobs{status="succeeded"} == 1`);
  });

  await test.step('a job that fails raises an alert that outlasts it', async () => {
    const program = wavemark.write(
      'broken.ts',
      `import { defineProgram } from 'wavemark';
      export default defineProgram({ init: () => ({}), step() { throw new Error('Broken.'); } });`,
    );
    await api.untilJob(await api.submit({ program, ranks: 1 }), 'failed');
    await prometheus.until(firing('WavemarkJobFailed'));
  });
});
