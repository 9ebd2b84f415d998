groups:
  - name: wavemark
    rules:
      - alert: WavemarkControlPlaneDown
        expr: up{job="wavemark"} == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: The control plane at {{ $labels.instance }} cannot be scraped.
          runbook: docs/monitoring.md#wavemarkcontrolplanedown

      # A job that fails takes its series with it, which ends its other alerts as if all were well.
      - alert: WavemarkJobFailed
        expr: increase(wavemark_runs_ended_total{status="failed"}[15m]) > 0
        labels:
          severity: critical
        annotations:
          summary: A job on {{ $labels.instance }} has failed in the last 15 minutes.
          runbook: docs/monitoring.md#wavemarkjobfailed

      - alert: WavemarkJobNotStarting
        expr: wavemark_job_status{status="starting"} == 1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Job {{ $labels.job_id }} has been starting for 15 minutes.
          runbook: docs/monitoring.md#wavemarkjobnotstarting

      - alert: WavemarkNoRecentWave
        expr: |
          wavemark_job_at_risk_seconds > wavemark_job_at_risk_limit_seconds
            and on (instance, job_id) wavemark_job_status{status="running"} == 1
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: A crash would cost job {{ $labels.job_id }} {{ $value | humanizeDuration }} of work.
          runbook: docs/monitoring.md#wavemarknorecentwave

      - alert: WavemarkWavesFailing
        expr: wavemark_job_waves_abandoned_in_a_row >= 2
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: The last {{ $value }} waves of job {{ $labels.job_id }} were abandoned.
          runbook: docs/monitoring.md#wavemarkwavesfailing

      # Not increase(), which extrapolates two recoveries of a young job to three. This count is never reset.
      - alert: WavemarkRestartLoop
        expr: wavemark_job_recoveries_total - min_over_time(wavemark_job_recoveries_total[10m]) >= 3
        labels:
          severity: critical
        annotations:
          summary: Job {{ $labels.job_id }} has recovered {{ $value }} times in 10 minutes.
          runbook: docs/monitoring.md#wavemarkrestartloop

      # This and the next count ranks, so that a job of any size raises one alert.
      - alert: WavemarkRankDown
        expr: |
          count without (rank) (wavemark_rank_up == 0)
            unless on (instance, job_id) wavemark_job_status{status="starting"} == 1
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: Job {{ $labels.job_id }} has {{ $value }} of its ranks down.
          runbook: docs/monitoring.md#wavemarkrankdown

      - alert: WavemarkStraggler
        expr: count without (rank) (avg_over_time(wavemark_rank_straggler[5m]) > 0.75)
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Job {{ $labels.job_id }} is held up by {{ $value }} of its ranks.
          runbook: docs/monitoring.md#wavemarkstraggler

      - alert: WavemarkStoreNearlyFull
        expr: wavemark_store_available_bytes / wavemark_store_capacity_bytes < 0.1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The store of {{ $labels.instance }} has {{ $value | humanizePercentage }} of its room left.
          runbook: docs/monitoring.md#wavemarkstorenearlyfull
