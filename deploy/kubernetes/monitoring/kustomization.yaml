apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [scraping.yaml, alerts.yaml, ../../grafana]
patches:
  # kube-prometheus-stack heeds only monitors and rules that carry its Helm release's name.
  - target: {group: monitoring.coreos.com}
    patch: |
      - {op: add, path: /metadata/labels, value: {release: kube-prometheus-stack}}
