apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, disruption.yaml, scaling.yaml]
labels:
  - pairs:
      app.kubernetes.io/name: streamjury
    includeSelectors: true
