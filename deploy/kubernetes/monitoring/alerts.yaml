# Written by `python deploy/generate` from deploy/prometheus/alerts.yml.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: streamjury
spec:
  groups:
    - name: streamjury
      rules:
        - alert: StreamjuryAbsent
          expr: absent(up{job="streamjury"} == 1)
          for: 3m
          labels:
            severity: critical
          annotations:
            summary: No worker answers Prometheus.
            runbook: docs/runbook.md#streamjuryabsent

        - alert: StreamjuryWorkerDown
          expr: up{job="streamjury"} == 0 or streamjury_worker_up == 0
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: A worker at {{ $labels.instance }} is down.
            runbook: docs/runbook.md#streamjuryworkerdown

        - alert: StreamjuryRestarting
          expr: max by (instance) (changes(process_start_time_seconds{job="streamjury"}[30m])) > 2
          labels:
            severity: warning
          annotations:
            summary: A worker at {{ $labels.instance }} restarted {{ $value }} times in 30 minutes.
            runbook: docs/runbook.md#streamjuryrestarting

        # Fires before stall_seconds, when a liveness probe restarts the worker and so hides the fault.
        - alert: StreamjuryStuck
          expr: max by (instance, pipeline) (streamjury_no_progress_seconds) > 120
          for: 1m
          labels:
            severity: critical
          annotations:
            summary: The pipeline {{ $labels.pipeline }} at {{ $labels.instance }} makes no progress.
            runbook: docs/runbook.md#streamjurystuck

        - alert: StreamjuryLagGrowing
          expr: |
            max by (pipeline) (streamjury_lag_seconds) > 60
            and max by (pipeline) (streamjury_lag_seconds)
              > max by (pipeline) (streamjury_lag_seconds offset 5m)
          for: 10m
          labels:
            severity: warning
          annotations:
            summary: The pipeline {{ $labels.pipeline }} is {{ $value | humanizeDuration }} behind, and losing ground.
            runbook: docs/runbook.md#streamjurylaggrowing

        - alert: StreamjuryFarBehind
          expr: max by (pipeline) (streamjury_lag_seconds) > 3600
          for: 30m
          labels:
            severity: critical
          annotations:
            summary: The pipeline {{ $labels.pipeline }} is {{ $value | humanizeDuration }} behind.
            runbook: docs/runbook.md#streamjuryfarbehind

        # The count keeps one bad message on a quiet topic from raising it.
        - alert: StreamjuryDeadLetters
          expr: |
            sum by (pipeline) (increase(streamjury_messages_total{outcome="dead_letter"}[10m]))
              / sum by (pipeline) (increase(streamjury_messages_total[10m])) > 0.05
            and sum by (pipeline) (increase(streamjury_messages_total{outcome="dead_letter"}[10m])) > 5
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: "{{ $value | humanizePercentage }} of the messages of {{ $labels.pipeline }} become dead letters."
            runbook: docs/runbook.md#streamjurydeadletters

        - alert: StreamjuryDeadLetterFlood
          expr: max by (pipeline) (streamjury_dead_letter_flood) == 1
          for: 2m
          labels:
            severity: critical
          annotations:
            summary: Most messages of {{ $labels.pipeline }} become dead letters.
            runbook: docs/runbook.md#streamjurydeadletterflood

        - alert: StreamjuryDrift
          expr: max by (pipeline, model, signal) (streamjury_drift) > 1
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: The stream of {{ $labels.pipeline }} differs in {{ $labels.signal }} from what {{ $labels.model }} was trained on.
            runbook: docs/runbook.md#streamjurydrift

        - alert: StreamjuryModelLoadFailed
          expr: max by (pipeline) (streamjury_model_load_failed) == 1
          for: 1m
          labels:
            severity: warning
          annotations:
            summary: The model promoted for {{ $labels.pipeline }} does not load, so the one before it still serves.
            runbook: docs/runbook.md#streamjurymodelloadfailed
