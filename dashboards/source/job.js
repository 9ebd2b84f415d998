import { COLORS, chart, dashboard, extremes, link, stacked, stat, table, variable } from './parts.js';

const metric = (name) => `wavemark_${name}{job_id="$job"}`;
const rate = (name) => `rate(${metric(name)}[$__rate_interval])`;

/** Three lines, however many ranks there are. */
function overRanks(expression) {
  return { highest: `max(${expression})`, median: `quantile(0.5, ${expression})`, lowest: `min(${expression})` };
}

const safety = [
  stat('Work at risk', 'The running time that a crash now would undo.', 's', metric('job_at_risk_seconds')),
  stat(
    'Of its limit',
    'At 100% a wave is overdue. A job with no scheduled waves has no limit.',
    'percentunit',
    `${metric('job_at_risk_seconds')} / ${metric('job_at_risk_limit_seconds')}`,
    COLORS.shareOfLimit,
  ),
  stat(
    'Last wave',
    'The age of the wave that a recovery would restore.',
    's',
    `time() - ${metric('job_last_commit_timestamp_seconds')}`,
  ),
  stat(
    'Abandoned in a row',
    'Waves abandoned since the last commit.',
    'none',
    metric('job_waves_abandoned_in_a_row'),
    COLORS.abandonedWaves,
  ),
  stat(
    'Ranks down',
    'Ranks that are starting, restoring or silent.',
    'none',
    `sum(1 - ${metric('rank_up')})`,
    COLORS.redIfAny,
  ),
  stat('Stragglers', 'Ranks that hold the others up.', 'none', `sum(${metric('rank_straggler')})`, COLORS.orangeIfAny),
];

const standing = [
  stat('Status', 'A job that has stopped has no series.', 'none', `max by (status) (${metric('job_status')} == 1)`)
    .displayName('${__field.labels.status}')
    .textMode('name'),
  stat('Ranks', 'How many ranks the job has.', 'none', metric('job_ranks')),
  stat('Progress', 'As the program reports it.', 'percentunit', metric('job_progress_ratio')),
  stat('Time left', 'At the present pace, if the program reports progress.', 's', metric('job_remaining_seconds')),
  stat('Recoveries', 'Attempts that followed a failure.', 'none', metric('job_recoveries_total')),
  stat(
    'Last recovery',
    'From the last failure until every rank ran again.',
    's',
    metric('job_last_recovery_duration_seconds'),
  ),
];

const cost = [
  chart('Work at risk', 'Each commit takes it back down. Above the limit, a wave is overdue.', 's', {
    'at risk': metric('job_at_risk_seconds'),
    limit: metric('job_at_risk_limit_seconds'),
  }).overrideByName('limit', [
    { id: 'color', value: { mode: 'fixed', fixedColor: 'red' } },
    { id: 'custom.lineStyle', value: { fill: 'dash', dash: [10, 10] } },
  ]),
  stacked(
    chart('Time lost so far', 'To the pauses of waves, and to failures: undone work and recoveries.', 's', {
      '{{cause}}': metric('job_lost_seconds_total'),
    }),
  ),
];

const progress = [
  chart('Step', 'The highest step of any rank. A rollback takes it back.', 'short', { step: metric('job_step') }),
  chart(
    'Steps a second',
    'Across the ranks. In lockstep the three lines are one.',
    'short',
    overRanks(metric('rank_steps_per_second')),
  ),
  chart("The program's gauges", 'What it reports with gauge(). Click a name to see it on its own scale.', 'short', {
    '{{gauge}}': metric('job_program_value'),
  }),
];

const waves = [
  chart('Waves a minute', 'By outcome.', 'short', { '{{outcome}}': `60 * ${rate('job_waves_total')}` }),
  chart('Wave time', 'The last committed wave, and the age of the open one, which climbs if it is stuck.', 's', {
    duration: metric('job_last_wave_duration_seconds'),
    'longest pause': metric('job_last_wave_pause_seconds'),
    'open wave': metric('job_open_wave_age_seconds'),
  }),
  stacked(
    chart(
      'Ranks in the open wave',
      'By stage. Most waves end between two scrapes, so what shows here is slow.',
      'none',
      {
        '{{stage}}': metric('job_warn_stage_ranks'),
      },
    ).decimals(0),
  ),
];

const sizes = [
  chart('Wave size', "All ranks' state in the last committed wave, and what that wave added to the store.", 'bytes', {
    state: metric('job_last_wave_state_bytes'),
    stored: metric('job_last_wave_stored_bytes'),
  }),
  chart('Logged messages', 'The messages that the last committed wave logged.', 'short', {
    messages: metric('job_last_wave_logged_messages'),
  }),
];

const balance = [
  chart(
    'Waiting',
    'The share of time in which a rank could only wait. A wide gap means uneven work.',
    'percentunit',
    overRanks(metric('rank_waiting_ratio')),
  ).max(1),
  chart('The five that wait least', 'When most ranks wait, these are the ones that they wait for.', 'percentunit', {
    'rank {{rank}}': extremes('bottomk', 5, metric('rank_waiting_ratio')),
  }).max(1),
  chart('The five largest', 'By the resident memory of their processes.', 'bytes', {
    'rank {{rank}}': extremes('topk', 5, metric('rank_memory_bytes')),
  }),
];

const traffic = [
  chart('Messages a second', 'Sent by one rank.', 'short', overRanks(rate('rank_sent_messages_total'))),
  chart('Traffic', 'Sent by one rank.', 'binBps', overRanks(rate('rank_sent_bytes_total'))),
];

const ranks = table(
  'Every rank',
  'The busiest comes first. Click a heading to sort by it.',
  { rank: 'Rank' },
  [
    ['Down', 'bool_yes_no', `1 - ${metric('rank_up')}`, COLORS.redIfAny],
    ['Straggler', 'bool_yes_no', metric('rank_straggler'), COLORS.orangeIfAny],
    ['Busy', 'percentunit', `1 - ${metric('rank_waiting_ratio')}`],
    ['Step', 'locale', metric('rank_step')],
    ['Steps a second', 'short', metric('rank_steps_per_second')],
    ['Memory', 'bytes', metric('rank_memory_bytes')],
    ['Traffic', 'binBps', rate('rank_sent_bytes_total')],
  ],
  'Busy',
);

/** Every job that was live in the range, as "name · id", since names need not be unique. */
const CHOICES = 'label_join(last_over_time(wavemark_job_ranks[$__range]), "choice", " · ", "job_name", "job_id")';

export const job = dashboard('wavemark-job', 'Wavemark job', 'What a crash would cost one job, and who holds it up.', {
  Now: [safety, standing, cost],
  Progress: [progress],
  Waves: [waves, sizes],
  Ranks: [balance, traffic, [ranks]],
})
  .withVariable(
    variable('job', 'Job', `query_result(max by (choice) (${CHOICES}))`).regex('/choice="(?<text>.* (?<value>\\w+))"/'),
  )
  .link(link('Fleet', 'wavemark-fleet'))
  .build();
