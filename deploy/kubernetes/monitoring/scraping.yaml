apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: streamjury
spec:
  # Makes the job `streamjury`, which the alerts and the dashboards look for.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/name: streamjury
  podMetricsEndpoints:
    - {port: http, interval: 15s}
