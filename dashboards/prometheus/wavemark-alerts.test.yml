# promtool test rules wavemark-alerts.test.yml
# Samples are a minute apart. `5+0x9` is ten samples of 5, and `_x9` nine missing ones.
rule_files:
  - wavemark-alerts.yml

tests:
  - name: the control plane stays down
    interval: 1m
    input_series:
      - series: up{job="wavemark", instance="host"}
        values: '1 0+0x5'
    alert_rule_test:
      - alertname: WavemarkControlPlaneDown
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: critical, job: wavemark, instance: host }
            exp_annotations:
              summary: The control plane at host cannot be scraped.
              runbook: docs/monitoring.md#wavemarkcontrolplanedown

  - name: the control plane restarts, and another program is down
    interval: 1m
    input_series:
      - series: up{job="wavemark", instance="host"}
        values: '1 0 0 1 1'
      - series: up{job="other"}
        values: '0+0x4'
    alert_rule_test:
      - { alertname: WavemarkControlPlaneDown, eval_time: 2m, exp_alerts: [] }
      - { alertname: WavemarkControlPlaneDown, eval_time: 3m, exp_alerts: [] }

  - name: a job fails
    interval: 1m
    input_series:
      - series: wavemark_runs_ended_total{instance="host", status="failed"}
        values: '0 0 1+0x20'
    alert_rule_test:
      - alertname: WavemarkJobFailed
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: critical, instance: host, status: failed }
            exp_annotations:
              summary: A job on host has failed in the last 15 minutes.
              runbook: docs/monitoring.md#wavemarkjobfailed
      - { alertname: WavemarkJobFailed, eval_time: 18m, exp_alerts: [] }

  - name: a job is cancelled, and a restart resets the count of old failures
    interval: 1m
    input_series:
      - series: wavemark_runs_ended_total{instance="host", status="failed"}
        values: '2 2 0 0'
      - series: wavemark_runs_ended_total{instance="host", status="cancelled"}
        values: '0 1 0 0'
    alert_rule_test:
      - { alertname: WavemarkJobFailed, eval_time: 1m, exp_alerts: [] }
      - { alertname: WavemarkJobFailed, eval_time: 3m, exp_alerts: [] }

  - name: a job never starts
    interval: 1m
    input_series:
      - series: wavemark_job_status{job_id="a", status="starting"}
        values: '1+0x20'
    alert_rule_test:
      - alertname: WavemarkJobNotStarting
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: warning, job_id: a, status: starting }
            exp_annotations:
              summary: Job a has been starting for 15 minutes.
              runbook: docs/monitoring.md#wavemarkjobnotstarting

  - name: a job takes ten minutes to start
    interval: 1m
    input_series:
      - series: wavemark_job_status{job_id="a", status="starting"}
        values: '1+0x10 0+0x10'
    alert_rule_test:
      - { alertname: WavemarkJobNotStarting, eval_time: 10m, exp_alerts: [] }
      - { alertname: WavemarkJobNotStarting, eval_time: 16m, exp_alerts: [] }

  - name: waves stop
    interval: 1m
    input_series:
      - series: wavemark_job_at_risk_seconds{job_id="a"}
        values: '0+60x10'
      - series: wavemark_job_at_risk_limit_seconds{job_id="a"}
        values: '100+0x10'
      - series: wavemark_job_status{job_id="a", status="running"}
        values: '1+0x10'
    alert_rule_test:
      - alertname: WavemarkNoRecentWave
        eval_time: 4m
        exp_alerts:
          - exp_labels: { severity: critical, job_id: a }
            exp_annotations:
              summary: A crash would cost job a 4m 0s of work.
              runbook: docs/monitoring.md#wavemarknorecentwave

  - name: one wave is late
    interval: 1m
    input_series:
      - series: wavemark_job_at_risk_seconds{job_id="a"}
        values: '0 60 120 180 10 20'
      - series: wavemark_job_at_risk_limit_seconds{job_id="a"}
        values: '100+0x5'
      - series: wavemark_job_status{job_id="a", status="running"}
        values: '1+0x5'
    alert_rule_test:
      - { alertname: WavemarkNoRecentWave, eval_time: 3m, exp_alerts: [] }
      - { alertname: WavemarkNoRecentWave, eval_time: 4m, exp_alerts: [] }

  - name: a slow start, hourly waves, and waves only on request
    interval: 1m
    input_series:
      - series: wavemark_job_at_risk_seconds{job_id="a"}
        values: '0+60x10'
      - series: wavemark_job_at_risk_limit_seconds{job_id="a"}
        values: '100+0x10'
      - series: wavemark_job_status{job_id="a", status="running"}
        values: '0+0x10'
      - series: wavemark_job_at_risk_seconds{job_id="hourly"}
        values: '0+60x10'
      - series: wavemark_job_at_risk_limit_seconds{job_id="hourly"}
        values: '10810+0x10'
      - series: wavemark_job_status{job_id="hourly", status="running"}
        values: '1+0x10'
      - series: wavemark_job_at_risk_seconds{job_id="off"}
        values: '0+60x10'
      - series: wavemark_job_status{job_id="off", status="running"}
        values: '1+0x10'
    alert_rule_test:
      - { alertname: WavemarkNoRecentWave, eval_time: 10m, exp_alerts: [] }

  - name: every wave is abandoned
    interval: 1m
    input_series:
      - series: wavemark_job_waves_abandoned_in_a_row{job_id="a"}
        values: '0+1x5'
    alert_rule_test:
      - alertname: WavemarkWavesFailing
        eval_time: 4m
        exp_alerts:
          - exp_labels: { severity: critical, job_id: a }
            exp_annotations:
              summary: The last 4 waves of job a were abandoned.
              runbook: docs/monitoring.md#wavemarkwavesfailing

  - name: a crash costs one wave, and later two, before a commit
    interval: 1m
    input_series:
      - series: wavemark_job_waves_abandoned_in_a_row{job_id="a"}
        values: '1+0x4 0 1 2 2 0'
    alert_rule_test:
      - { alertname: WavemarkWavesFailing, eval_time: 4m, exp_alerts: [] }
      - { alertname: WavemarkWavesFailing, eval_time: 8m, exp_alerts: [] }
      - { alertname: WavemarkWavesFailing, eval_time: 9m, exp_alerts: [] }

  - name: a job recovers three times, and then settles
    interval: 1m
    input_series:
      - series: wavemark_job_recoveries_total{job_id="a"}
        values: '0 1 2 3+0x12'
    alert_rule_test:
      - alertname: WavemarkRestartLoop
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: critical, job_id: a }
            exp_annotations:
              summary: Job a has recovered 3 times in 10 minutes.
              runbook: docs/monitoring.md#wavemarkrestartloop
      - { alertname: WavemarkRestartLoop, eval_time: 11m, exp_alerts: [] }

  - name: a young job recovers twice
    interval: 1m
    input_series:
      - series: wavemark_job_recoveries_total{job_id="a"}
        values: '0 2 2 2'
    alert_rule_test:
      - { alertname: WavemarkRestartLoop, eval_time: 1m, exp_alerts: [] }
      - { alertname: WavemarkRestartLoop, eval_time: 3m, exp_alerts: [] }

  - name: a job with many old recoveries is resumed, and recovers once
    interval: 1m
    input_series:
      - series: wavemark_job_recoveries_total{job_id="a"}
        values: '_x5 40 40 41 41'
    alert_rule_test:
      - { alertname: WavemarkRestartLoop, eval_time: 5m, exp_alerts: [] }
      - { alertname: WavemarkRestartLoop, eval_time: 8m, exp_alerts: [] }

  - name: a recovery does not end
    interval: 1m
    input_series:
      - series: wavemark_rank_up{job_id="a", rank="0"}
        values: '1 0+0x5'
      - series: wavemark_rank_up{job_id="a", rank="1"}
        values: '1 0+0x5'
      - series: wavemark_rank_up{job_id="a", rank="2"}
        values: '1+0x6'
      - series: wavemark_job_status{job_id="a", status="starting"}
        values: '0+0x6'
    alert_rule_test:
      - alertname: WavemarkRankDown
        eval_time: 4m
        exp_alerts:
          - exp_labels: { severity: critical, job_id: a }
            exp_annotations:
              summary: Job a has 2 of its ranks down.
              runbook: docs/monitoring.md#wavemarkrankdown

  - name: a normal recovery
    interval: 1m
    input_series:
      - series: wavemark_rank_up{job_id="a", rank="0"}
        values: '1 0 0 1 1 1'
      - series: wavemark_job_status{job_id="a", status="starting"}
        values: '0+0x5'
    alert_rule_test:
      - { alertname: WavemarkRankDown, eval_time: 2m, exp_alerts: [] }
      - { alertname: WavemarkRankDown, eval_time: 4m, exp_alerts: [] }

  - name: a slow start
    interval: 1m
    input_series:
      - series: wavemark_rank_up{job_id="a", rank="0"}
        values: '0+0x10 1'
      - series: wavemark_job_status{job_id="a", status="starting"}
        values: '1+0x10 0'
    alert_rule_test:
      - { alertname: WavemarkRankDown, eval_time: 10m, exp_alerts: [] }
      - { alertname: WavemarkRankDown, eval_time: 11m, exp_alerts: [] }

  - name: one rank holds the others up nearly all the time
    interval: 1m
    input_series:
      - series: wavemark_rank_straggler{job_id="a", rank="0"}
        values: '0+0x12'
      - series: wavemark_rank_straggler{job_id="a", rank="1"}
        values: '1+0x6 0 1+0x4'
    alert_rule_test:
      - alertname: WavemarkStraggler
        eval_time: 12m
        exp_alerts:
          - exp_labels: { severity: warning, job_id: a }
            exp_annotations:
              summary: Job a is held up by 1 of its ranks.
              runbook: docs/monitoring.md#wavemarkstraggler

  - name: the heavy work moves from rank to rank
    interval: 1m
    input_series:
      - series: wavemark_rank_straggler{job_id="a", rank="0"}
        values: '1 1 0 0 1 1 0 0 1 1 0 0 1'
      - series: wavemark_rank_straggler{job_id="a", rank="1"}
        values: '0 0 1 1 0 0 1 1 0 0 1 1 0'
    alert_rule_test:
      - { alertname: WavemarkStraggler, eval_time: 10m, exp_alerts: [] }
      - { alertname: WavemarkStraggler, eval_time: 12m, exp_alerts: [] }

  - name: a rank is slow for five minutes
    interval: 1m
    input_series:
      - series: wavemark_rank_straggler{job_id="a", rank="0"}
        values: '1+0x5 0+0x6'
    alert_rule_test:
      - { alertname: WavemarkStraggler, eval_time: 5m, exp_alerts: [] }
      - { alertname: WavemarkStraggler, eval_time: 10m, exp_alerts: [] }

  - name: the store fills
    interval: 1m
    input_series:
      - series: wavemark_store_available_bytes{instance="host"}
        values: '20 5+0x6'
      - series: wavemark_store_capacity_bytes{instance="host"}
        values: '100+0x7'
    alert_rule_test:
      - alertname: WavemarkStoreNearlyFull
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, instance: host }
            exp_annotations:
              summary: The store of host has 5% of its room left.
              runbook: docs/monitoring.md#wavemarkstorenearlyfull

  - name: a large wave fills the store until an old one expires
    interval: 1m
    input_series:
      - series: wavemark_store_available_bytes{instance="host"}
        values: '11 5 5 11+0x6'
      - series: wavemark_store_capacity_bytes{instance="host"}
        values: '100+0x9'
    alert_rule_test:
      - { alertname: WavemarkStoreNearlyFull, eval_time: 2m, exp_alerts: [] }
      - { alertname: WavemarkStoreNearlyFull, eval_time: 9m, exp_alerts: [] }
