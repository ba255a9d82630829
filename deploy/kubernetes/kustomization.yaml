# Edit this file and settings.toml, then: kubectl apply --kustomize deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: streamjury
resources: [base]

components:
  # - monitoring  # scraping, alerts and dashboards, for the Prometheus Operator
  # - sasl        # TLS and SCRAM, from the Secret streamjury-kafka
  # - models      # a volume for your own models

images:
  - name: streamjury
    newName: registry.example.com/streamjury
    newTag: "1"

configMapGenerator:
  - name: streamjury-variables
    literals:
      # KEDA reads this too, from another namespace, so write the brokers' full names.
      - STREAMJURY_BROKERS=kafka.kafka.svc.cluster.local:9092
  - name: streamjury-settings
    files: [settings.toml]
