# The dashboards as a ConfigMap, with the label that Grafana's sidecar looks for.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: streamjury-dashboards
    files: [dashboards/operations.json, dashboards/labels.json]
    options:
      disableNameSuffixHash: true
      labels:
        grafana_dashboard: "1"
