apiVersion: apps/v1
kind: Deployment
metadata:
  name: streamjury
spec:
  # No `replicas`: each apply would undo KEDA's count.
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  minReadySeconds: 10
  template:
    spec:
      # Longer than drain_seconds, with time to commit and leave the groups.
      terminationGracePeriodSeconds: 45
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: streamjury
      containers:
        - name: worker
          image: streamjury
          args: [run, --config, /etc/streamjury/settings.toml]
          envFrom:
            - configMapRef: {name: streamjury-variables}
            # For any STREAMJURY_* variable that is a secret, and a store's credentials.
            - secretRef: {name: streamjury, optional: true}
          ports:
            - {name: http, containerPort: 9464}
          # The port opens once the kernels are compiled.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 20
            timeoutSeconds: 10
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          resources:
            requests: {cpu: "1", memory: 768Mi}
            limits: {cpu: "2", memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: settings, mountPath: /etc/streamjury, readOnly: true}
            - {name: kernels, mountPath: /var/cache/streamjury}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: settings
          configMap: {name: streamjury-settings}
        - name: kernels
          emptyDir: {sizeLimit: 256Mi}
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}
