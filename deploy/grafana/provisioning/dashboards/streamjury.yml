apiVersion: 1
providers:
  - name: streamjury
    type: file
    options:
      path: /etc/grafana/dashboards
