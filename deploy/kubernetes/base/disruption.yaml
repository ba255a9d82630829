apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: streamjury
spec:
  maxUnavailable: 1
  # While Kafka is away no pod is ready, and that must not hold up the draining of a node.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: streamjury
