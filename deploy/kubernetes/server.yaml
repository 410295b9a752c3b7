# One `sluice serve`, which is the command that the image runs by default.
# Validated, and never run: see docs/operations.md.
apiVersion: v1
kind: Service
metadata: {name: sluice}
spec:
  selector: {app: sluice, role: server}
  ports:
    - {name: sql, port: 5432}
    - {name: https, port: 8080}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: sluice}
spec:
  serviceName: sluice
  replicas: 1
  selector:
    matchLabels: {app: sluice, role: server}
  template:
    metadata:
      labels: {app: sluice, role: server}
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: server
          image: sluice
          imagePullPolicy: IfNotPresent
          env:
            - name: SLUICE_PASSWORD
              valueFrom:
                secretKeyRef: {name: sluice, key: password}
          resources:
            requests: {cpu: "2", memory: 8Gi}
            limits: {memory: 8Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          ports:
            - {name: sql, containerPort: 5432}
            - {name: https, containerPort: 8080}
          startupProbe:
            httpGet: {path: /health/live, port: https, scheme: HTTPS}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /health/live, port: https, scheme: HTTPS}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /health/ready, port: https, scheme: HTTPS}
            periodSeconds: 2
            timeoutSeconds: 5
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
            - {name: tls, mountPath: /etc/sluice/tls, readOnly: true}
      volumes:
        - {name: tmp, emptyDir: {}}
        - name: tls
          secret: {secretName: sluice-tls, defaultMode: 288}  # 0440
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 100Gi}
