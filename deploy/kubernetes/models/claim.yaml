apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: streamjury-models
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 2Gi}
