apiVersion: apps/v1
kind: Deployment
metadata:
  name: streamjury
spec:
  template:
    spec:
      containers:
        - name: worker
          env:
            - {name: STREAMJURY_SASL__MECHANISM, value: SCRAM-SHA-512}
            - name: STREAMJURY_SASL__USERNAME
              valueFrom:
                secretKeyRef: {name: streamjury-kafka, key: username}
            - {name: STREAMJURY_SASL__PASSWORD_FILE, value: /run/secrets/kafka/password}
            - {name: STREAMJURY_TLS__CA_FILE, value: /run/secrets/kafka/ca.crt}
          volumeMounts:
            - {name: kafka, mountPath: /run/secrets/kafka, readOnly: true}
      volumes:
        - name: kafka
          secret: {secretName: streamjury-kafka, defaultMode: 0440}
