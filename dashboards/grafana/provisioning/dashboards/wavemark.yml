apiVersion: 1

providers:
  - name: Wavemark
    folder: Wavemark
    type: file
    options:
      # Where fleet.json and job.json are.
      path: /var/lib/grafana/dashboards/wavemark
