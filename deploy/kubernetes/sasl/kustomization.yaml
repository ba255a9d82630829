# The worker and KEDA log in over TLS with the Secret streamjury-kafka: username, password, ca.crt.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [authentication.yaml]
patches:
  - path: worker.yaml
  - target: {kind: ScaledObject}
    path: triggers.yaml
