apiVersion: 1

datasources:
  - name: Wavemark Prometheus
    uid: wavemark-prometheus
    type: prometheus
    access: proxy
    url: http://127.0.0.1:9090
    jsonData:
      # Keep this equal to the scrape interval: Grafana sizes the windows of rates by it.
      timeInterval: 15s
