apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: streamjury
spec:
  scaleTargetRef:
    name: streamjury
  minReplicaCount: 2
  maxReplicaCount: 8
  advanced:
    horizontalPodAutoscalerConfig:
      # Each change is a rebalance, and a new pod compiles its kernels before it helps.
      behavior:
        scaleUp:
          stabilizationWindowSeconds: 60
          policies:
            - {type: Pods, value: 2, periodSeconds: 120}
        # Lag is near zero whenever the pods keep up, so it does not say how many are spare.
        scaleDown:
          stabilizationWindowSeconds: 600
          policies:
            - {type: Pods, value: 1, periodSeconds: 600}
  # One for each pipeline. KEDA asks for a pod for each `lagThreshold` messages that wait, up to the
  # topic's partitions. `version` is the oldest protocol that Kafka 4 still speaks.
  triggers:
    - type: kafka
      metadata:
        bootstrapServersFromEnv: STREAMJURY_BROKERS
        consumerGroup: streamjury.tweets
        topic: tweets.raw
        lagThreshold: "100000"
        offsetResetPolicy: earliest
        allowIdleConsumers: "false"
        version: 2.1.0
    - type: kafka
      metadata:
        bootstrapServersFromEnv: STREAMJURY_BROKERS
        consumerGroup: streamjury.documents
        topic: documents.raw
        lagThreshold: "2000"
        offsetResetPolicy: earliest
        allowIdleConsumers: "false"
        version: 2.1.0
