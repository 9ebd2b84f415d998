import { COLORS, chart, dashboard, extremes, link, stacked, stat, table, variable, withLimit } from './parts.js';

const CHOSEN = 'instance=~"$instance"';
const metric = (name, ...matchers) => `wavemark_${name}{${[CHOSEN, ...matchers].join(', ')}}`;
const rate = (name, ...matchers) => `rate(${metric(name, ...matchers)}[$__rate_interval])`;
const perJob = (expression) => `sum by (job_id, job_name) (${expression})`;
const toJob = (id) => [link('Open this job', 'wavemark-job', `&var-job=\${${id}}`)];
const freeShare = `${metric('store_available_bytes')} / ${metric('store_capacity_bytes')}`;

function quantile(share, histogram, by = [], ...matchers) {
  const buckets = rate(`${histogram}_seconds_bucket`, ...matchers);
  return `histogram_quantile(${share}, sum by (${['le', ...by].join(', ')}) (${buckets}))`;
}

function spread(histogram) {
  return { median: quantile(0.5, histogram), '95th percentile': quantile(0.95, histogram) };
}

const headline = [
  stat(
    'Control planes down',
    'Those whose last scrape failed.',
    'none',
    `sum(1 - up{job="wavemark", ${CHOSEN}})`,
    COLORS.redIfAny,
  ),
  stat(
    'Live jobs',
    'Jobs that are starting, running or recovering.',
    'none',
    `sum(${metric('jobs', 'status=~"starting|running|recovering"')})`,
  ),
  stat(
    'Failed jobs',
    'They count until they are resumed, cancelled or deleted.',
    'none',
    `sum(${metric('jobs', 'status="failed"')})`,
    COLORS.orangeIfAny,
  ),
  stat(
    'Most work at risk',
    'The most running time that a crash now would undo in any one job.',
    's',
    `max(${metric('job_at_risk_seconds')})`,
  ),
  stat(
    'Ranks down',
    'Ranks that are starting, restoring or silent.',
    'none',
    `sum(1 - ${metric('rank_up')})`,
    COLORS.redIfAny,
  ),
  stat(
    'Store free',
    'The room left on the fullest file system that holds a data directory.',
    'percentunit',
    `min(${freeShare})`,
    ['red', [0.1, 'orange'], [0.2, 'green']],
  ),
];

const jobs = table(
  'Live jobs',
  'The most work at risk comes first. A wave is overdue at 100% of the limit. Click a job to open it.',
  { job_name: 'Job', job_id: 'Id' },
  [
    ['Ranks', 'none', metric('job_ranks')],
    ['Progress', 'percentunit', metric('job_progress_ratio')],
    ['Time left', 's', metric('job_remaining_seconds')],
    ['At risk', 's', metric('job_at_risk_seconds')],
    [
      'Of limit',
      'percentunit',
      `${metric('job_at_risk_seconds')} / ${metric('job_at_risk_limit_seconds')}`,
      COLORS.shareOfLimit,
    ],
    ['Abandoned in a row', 'none', metric('job_waves_abandoned_in_a_row'), COLORS.abandonedWaves],
    ['Recoveries', 'none', metric('job_recoveries_total')],
    ['Ranks down', 'none', perJob(`1 - ${metric('rank_up')}`), COLORS.redIfAny],
    ['Stragglers', 'none', perJob(metric('rank_straggler')), COLORS.orangeIfAny],
  ],
  'At risk',
).overrideByRegexp('^(job_name|job_id|Job|Id)$', [
  { id: 'links', value: toJob('__data.fields.job_id').map((each) => each.build()) },
]);

const trouble = [
  chart('Firing alerts', 'Empty while all is well. Each alert has an entry in docs/monitoring.md.', 'none', {
    '{{alertname}} {{job_name}}': `count by (alertname, job_name) (ALERTS{alertname=~"Wavemark.+", alertstate="firing", ${CHOSEN}})`,
  })
    .decimals(0)
    .noValue('No alert has fired'),
  chart('Work at risk', 'The ten jobs with the most at risk. Each commit takes a line back down.', 's', {
    '{{job_name}} · {{job_id}}': extremes('topk', 10, metric('job_at_risk_seconds')),
  }).dataLinks(toJob('__field.labels.job_id')),
];

const waves = [
  chart('Waves a minute', 'By outcome. A damaged wave was committed, but could not be read back.', 'short', {
    '{{outcome}}': `60 * sum by (outcome) (${rate('waves_total')})`,
  }),
  chart('Wave duration', 'From the opening of a wave until every rank has stored it.', 's', spread('wave_duration')),
  chart('Wave pause', 'The longest that any rank stood still in a wave.', 's', spread('wave_pause')),
];

const failures = [
  chart('Recoveries a minute', 'Attempts that followed a failure.', 'short', {
    recoveries: `60 * sum(${rate('recoveries_total')})`,
  }),
  chart(
    'Recovery duration',
    'From a known failure until every rank runs again.',
    's',
    spread('recovery_duration'),
  ).showPoints('always'),
  withLimit(
    chart('Ranks for each core', 'By node. Above the line, ranks take turns on the cores.', 'short', {
      '{{node}}': `${metric('node_ranks')} / ${metric('node_slots')}`,
    }),
    1,
  ),
];

const store = [
  stacked(
    chart('Store size', "The database, and jobs' images with their bundles.", 'bytes', {
      '{{part}}': `sum by (part) (${metric('store_bytes')})`,
    }),
  ),
  withLimit(
    chart('File system used', 'The one that holds the data directory. The alert fires above the line.', 'percentunit', {
      '{{instance}}': `1 - ${freeShare}`,
    }).max(1),
    0.9,
  ),
  chart('SQLite latency', 'The 95th percentile of one read, and of one write until it is durable.', 's', {
    '{{operation}}': quantile(0.95, 'sqlite_duration', ['operation']),
  }),
];

const server = [
  chart('Requests', 'Answered HTTP requests, by status code.', 'reqps', {
    '{{code}}': `sum by (code) (${rate('http_requests_total')})`,
  }),
  chart('Request latency', 'The 95th percentile. Event streams stay open, so they are left out.', 's', {
    '{{method}}': quantile(0.95, 'http_request_duration', ['method'], 'route!~".*/events"'),
  }),
  chart('Processor', "The control plane's own use. 100% is one core.", 'percentunit', {
    '{{instance}}': rate('process_cpu_seconds_total'),
  }),
  chart('Memory', "The control plane's own resident memory.", 'bytes', {
    '{{instance}}': metric('process_resident_memory_bytes'),
  }),
];

export const fleet = dashboard(
  'wavemark-fleet',
  'Wavemark fleet',
  'Whether every job is safe, and how the control planes are doing.',
  {
    Now: [headline, [jobs], trouble],
    'Waves and failures': [waves, failures],
    'Control plane': [store, server],
  },
)
  .withVariable(
    variable('instance', 'Control plane', 'label_values(up{job="wavemark"}, instance)')
      .multi(true)
      .includeAll(true)
      .allValue('.*')
      .current({ text: 'All', value: '$__all' }),
  )
  .build();
