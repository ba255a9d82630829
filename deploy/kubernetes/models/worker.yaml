apiVersion: apps/v1
kind: Deployment
metadata:
  name: streamjury
spec:
  template:
    spec:
      containers:
        - name: worker
          volumeMounts:
            - {name: models, mountPath: /models}
      volumes:
        - name: models
          persistentVolumeClaim: {claimName: streamjury-models}
