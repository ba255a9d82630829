# One volume at /models in every pod, so that a promotion reaches them all.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [claim.yaml]
patches:
  - path: worker.yaml
