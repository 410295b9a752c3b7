# Three data nodes and two coordinators.
# Validated, and never run: see docs/operations.md.
apiVersion: v1
kind: ConfigMap
metadata: {name: sluice-cluster}
data:
  COORDINATION: sluice-node-0.sluice-nodes:2181,sluice-node-1.sluice-nodes:2181,sluice-node-2.sluice-nodes:2181
  # A pod comes back under its name with another address.
  SLUICE_JAVA_OPTS: -Dsun.net.inetaddr.ttl=2 -Dsun.net.inetaddr.negative.ttl=1
---
apiVersion: v1
kind: Service
metadata: {name: sluice}
spec:
  selector: {app: sluice, role: coordinator}
  ports:
    - {name: sql, port: 5432}
    - {name: https, port: 8080}
---
apiVersion: v1
kind: Service
metadata: {name: sluice-nodes}
spec:
  clusterIP: None
  # Nodes must find each other in order to become ready.
  publishNotReadyAddresses: true
  selector: {app: sluice, role: node}
  ports:
    - {name: streams, port: 7400}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: sluice-nodes}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: sluice, role: node}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: sluice-node}
spec:
  serviceName: sluice-nodes
  replicas: 3
  podManagementPolicy: Parallel
  # An open port does not say that a node has caught up, so an update gives each some time.
  minReadySeconds: 60
  selector:
    matchLabels: {app: sluice, role: node}
  template:
    metadata:
      labels: {app: sluice, role: node}
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: sluice, role: node}
      containers:
        - name: node
          image: sluice
          imagePullPolicy: IfNotPresent
          command:
            - bash
            - -c
            - |
              host=$HOSTNAME.sluice-nodes
              until getent hosts "$host" >/dev/null; do sleep 1; done
              ((number = ${HOSTNAME##*-} + 1))
              member=()
              if ((number <= 3)); then member=("--coordination-member=$number"); fi
              exec sluice node /data/node --address="$host:7400" --coordination="$COORDINATION" "${member[@]}"
          envFrom:
            - configMapRef: {name: sluice-cluster}
          env:
            - name: SLUICE_CLUSTER_SECRET
              valueFrom:
                secretKeyRef: {name: sluice, key: cluster-secret}
          resources:
            requests: {cpu: "2", memory: 8Gi}
            limits: {memory: 8Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          ports:
            - {name: streams, containerPort: 7400}
          readinessProbe:
            tcpSocket: {port: streams}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 100Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: sluice-coordinator}
spec:
  replicas: 2
  # A standby is not ready, so a rolling update would wait for it for ever.
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: sluice, role: coordinator}
  template:
    metadata:
      labels: {app: sluice, role: coordinator}
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: sluice, role: coordinator}
      containers:
        - name: coordinator
          image: sluice
          imagePullPolicy: IfNotPresent
          args:
            - coordinator
            - /data/coordinator
            - --coordination=$(COORDINATION)
            - --listen=0.0.0.0
            - --http-port=8080
            - --tls-cert=/etc/sluice/tls/tls.crt
            - --tls-key=/etc/sluice/tls/tls.key
          envFrom:
            - configMapRef: {name: sluice-cluster}
          env:
            - name: SLUICE_PASSWORD
              valueFrom:
                secretKeyRef: {name: sluice, key: password}
            - name: SLUICE_CLUSTER_SECRET
              valueFrom:
                secretKeyRef: {name: sluice, key: cluster-secret}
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
        - {name: data, emptyDir: {}}
        - name: tls
          secret: {secretName: sluice-tls, defaultMode: 288}  # 0440
