# Kafka, the worker, a feed of samples, Prometheus and Grafana on one machine: docs/operations.md.
name: streamjury

x-service: &service
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-streamjury: &streamjury
  <<: *service
  build:
    context: .
    dockerfile: deploy/Dockerfile
  read_only: true
  tmpfs: [/tmp]
  volumes:
    - ./deploy/compose:/etc/streamjury:ro
    - ./deploy/compose/models:/models:ro
    - kernels:/var/cache/streamjury

services:
  kafka:
    <<: *service
    image: apache/kafka:4.3.1
    ports: ["127.0.0.1:${KAFKA_PORT:-9092}:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      CLUSTER_ID: c3RyZWFtanVyeS1sb2NhbA
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: HOST://:9092,INSIDE://:19092,CONTROLLER://localhost:19093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:${KAFKA_PORT:-9092},INSIDE://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:19093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_LOG_RETENTION_HOURS: 24
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      # streamjury makes its topics, with the partitions and sizes that they need.
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"

  worker:
    <<: *streamjury
    command: [run, --config, /etc/streamjury/settings.toml]
    # The worker waits for Kafka by itself.
    depends_on: [kafka]
    ports: ["127.0.0.1:${WORKER_PORT:-9464}:9464"]
    environment:
      STREAMJURY_BROKERS: kafka:19092
      # Taken from your shell or .env. Without it the web page stays shut.
      STREAMJURY_TOKEN:
    stop_grace_period: 45s
    healthcheck:
      test: [CMD, python, -c, "from http.client import HTTPConnection as C; c = C('127.0.0.1', 9464); c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)"]
      interval: 10s
      start_period: 5m

  feed:
    <<: *streamjury
    command: [demo, --feed-only, --rate, "${FEED_RATE:-50}", --config, /etc/streamjury/settings.toml]
    depends_on:
      worker:
        condition: service_healthy
    environment:
      STREAMJURY_BROKERS: kafka:19092

  prometheus:
    <<: *service
    image: prom/prometheus:v3.5.1
    ports: ["127.0.0.1:${PROMETHEUS_PORT:-9090}:9090"]
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    <<: *service
    image: grafana/grafana:12.4.3
    depends_on: [prometheus]
    ports: ["127.0.0.1:${GRAFANA_PORT:-3000}:3000"]
    volumes:
      - ./deploy/grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./deploy/grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
    environment:
      # Anyone on this machine may look, and nobody can log in, so there is no default password.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_AUTH_BASIC_ENABLED: "false"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/operations.json

volumes:
  kafka:
  kernels:
  prometheus:
