apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: streamjury
spec:
  secretTargetRef:
    - {parameter: username, name: streamjury-kafka, key: username}
    - {parameter: password, name: streamjury-kafka, key: password}
    - {parameter: ca, name: streamjury-kafka, key: ca.crt}
