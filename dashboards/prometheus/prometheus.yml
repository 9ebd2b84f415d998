global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - wavemark-alerts.yml

scrape_configs:
  # The fleet dashboard and WavemarkControlPlaneDown look for this name.
  - job_name: wavemark
    authorization:
      # What `wavemark viewer-token` prints.
      credentials_file: /etc/prometheus/wavemark-viewer-token
    static_configs:
      - targets: ['127.0.0.1:7420']
