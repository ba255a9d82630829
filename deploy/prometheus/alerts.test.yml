# promtool test rules deploy/prometheus/alerts.test.yml
# Each test has a series that must raise the alert, and most have one beside it that must not.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: the last target vanishes
    interval: 1m
    input_series:
      - series: up{job="streamjury", instance="a"}
        values: 1x4 stale
      - series: up{job="other", instance="b"}
        values: 1x10
    alert_rule_test:
      - {eval_time: 7m, alertname: StreamjuryAbsent}
      - eval_time: 8m
        alertname: StreamjuryAbsent
        exp_alerts: &absent
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No worker answers Prometheus.
              runbook: docs/runbook.md#streamjuryabsent

  - name: one target fails, and later the other
    interval: 1m
    input_series:
      - series: up{job="streamjury", instance="a"}
        values: 0x20
      - series: up{job="streamjury", instance="b"}
        values: 1x9 0x10
      - series: streamjury_worker_up{instance="b", worker="0"}
        values: 1x9
      - series: streamjury_worker_up{instance="b", worker="1"}
        values: 0x9
    alert_rule_test:
      - {eval_time: 4m, alertname: StreamjuryWorkerDown}
      - eval_time: 9m
        alertname: StreamjuryWorkerDown
        exp_alerts:
          - exp_labels: {severity: warning, job: streamjury, instance: a}
            exp_annotations:
              summary: A worker at a is down.
              runbook: docs/runbook.md#streamjuryworkerdown
          - exp_labels: {severity: warning, instance: b, worker: "1"}
            exp_annotations:
              summary: A worker at b is down.
              runbook: docs/runbook.md#streamjuryworkerdown
      - {eval_time: 9m, alertname: StreamjuryAbsent}
      - {eval_time: 13m, alertname: StreamjuryAbsent, exp_alerts: *absent}

  - name: three restarts, beside one
    interval: 1m
    input_series:
      - series: process_start_time_seconds{job="streamjury", instance="a"}
        values: 0x4 300x4 600x4 900x40
      - series: process_start_time_seconds{job="streamjury", instance="b"}
        values: 0x4 300x50
    alert_rule_test:
      - {eval_time: 14m, alertname: StreamjuryRestarting}
      - eval_time: 15m
        alertname: StreamjuryRestarting
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: A worker at a restarted 3 times in 30 minutes.
              runbook: docs/runbook.md#streamjuryrestarting
      - {eval_time: 50m, alertname: StreamjuryRestarting}

  - name: a stuck pipeline, beside one with slow batches
    interval: 1m
    input_series:
      - series: streamjury_no_progress_seconds{instance="a", pipeline="tweets"}
        values: 0+60x5
      - series: streamjury_no_progress_seconds{instance="a", pipeline="documents"}
        values: 0 60 0 60 0 60
    alert_rule_test:
      - {eval_time: 3m, alertname: StreamjuryStuck}
      - eval_time: 4m
        alertname: StreamjuryStuck
        exp_alerts:
          - exp_labels: {severity: critical, instance: a, pipeline: tweets}
            exp_annotations:
              summary: The pipeline tweets at a makes no progress.
              runbook: docs/runbook.md#streamjurystuck

  - name: lag that grows in one partition, beside lag that shrinks and lag that is small
    interval: 1m
    input_series:
      - series: streamjury_lag_seconds{pipeline="tweets", partition="0"}
        values: 0+20x40
      - series: streamjury_lag_seconds{pipeline="tweets", partition="1"}
        values: 0x40
      - series: streamjury_lag_seconds{pipeline="documents", partition="0"}
        values: 7200-60x40
      - series: streamjury_lag_seconds{pipeline="reviews", partition="0"}
        values: 0+1x40
    alert_rule_test:
      - {eval_time: 14m, alertname: StreamjuryLagGrowing}
      - eval_time: 20m
        alertname: StreamjuryLagGrowing
        exp_alerts:
          - exp_labels: {severity: warning, pipeline: tweets}
            exp_annotations:
              summary: The pipeline tweets is 6m 40s behind, and losing ground.
              runbook: docs/runbook.md#streamjurylaggrowing
      - {eval_time: 29m, alertname: StreamjuryFarBehind}
      - eval_time: 40m
        alertname: StreamjuryFarBehind
        exp_alerts:
          - exp_labels: {severity: critical, pipeline: documents}
            exp_annotations:
              summary: The pipeline documents is 1h 20m 0s behind.
              runbook: docs/runbook.md#streamjuryfarbehind

  - name: many dead letters, beside a small share and a single one
    interval: 1m
    input_series:
      - series: streamjury_messages_total{pipeline="tweets", outcome="verdict"}
        values: 0+900x15
      - series: streamjury_messages_total{pipeline="tweets", outcome="dead_letter"}
        values: 0+100x15
      - series: streamjury_messages_total{pipeline="reviews", outcome="verdict"}
        values: 0+990x15
      - series: streamjury_messages_total{pipeline="reviews", outcome="dead_letter"}
        values: 0+10x15
      - series: streamjury_messages_total{pipeline="documents", outcome="dead_letter"}
        values: 0x4 1x10
    alert_rule_test:
      - {eval_time: 5m, alertname: StreamjuryDeadLetters}
      - eval_time: 12m
        alertname: StreamjuryDeadLetters
        exp_alerts:
          - exp_labels: {severity: warning, pipeline: tweets}
            exp_annotations:
              summary: 10% of the messages of tweets become dead letters.
              runbook: docs/runbook.md#streamjurydeadletters

  - name: a flood that lasts, beside a burst
    interval: 1m
    input_series:
      - series: streamjury_dead_letter_flood{pipeline="tweets"}
        values: 0 1x4
      - series: streamjury_dead_letter_flood{pipeline="documents"}
        values: 0 0 0 1 0
    alert_rule_test:
      - {eval_time: 2m, alertname: StreamjuryDeadLetterFlood}
      - eval_time: 3m
        alertname: StreamjuryDeadLetterFlood
        exp_alerts:
          - exp_labels: {severity: critical, pipeline: tweets}
            exp_annotations:
              summary: Most messages of tweets become dead letters.
              runbook: docs/runbook.md#streamjurydeadletterflood

  - name: drift that lasts, beside drift that passes and none
    interval: 1m
    input_series:
      - series: streamjury_drift{pipeline="tweets", model="m@1", signal="unknown_words"}
        values: 3x20
      - series: streamjury_drift{pipeline="tweets", model="m@1", signal="labels"}
        values: 0.2x9 2x10
      - series: streamjury_drift{pipeline="tweets", model="m@1", signal="confidence"}
        values: 0.9x20
    alert_rule_test:
      - {eval_time: 14m, alertname: StreamjuryDrift}
      - eval_time: 20m
        alertname: StreamjuryDrift
        exp_alerts:
          - exp_labels: {severity: warning, pipeline: tweets, model: m@1, signal: unknown_words}
            exp_annotations:
              summary: The stream of tweets differs in unknown_words from what m@1 was trained on.
              runbook: docs/runbook.md#streamjurydrift

  - name: one worker cannot load a model, until it is rolled back
    interval: 1m
    input_series:
      - series: streamjury_model_load_failed{instance="a", pipeline="tweets"}
        values: 0 1 1 1 0
      - series: streamjury_model_load_failed{instance="b", pipeline="tweets"}
        values: 0x4
    alert_rule_test:
      - eval_time: 2m
        alertname: StreamjuryModelLoadFailed
        exp_alerts:
          - exp_labels: {severity: warning, pipeline: tweets}
            exp_annotations:
              summary: The model promoted for tweets does not load, so the one before it still serves.
              runbook: docs/runbook.md#streamjurymodelloadfailed
      - {eval_time: 4m, alertname: StreamjuryModelLoadFailed}
