# The children of a three-node cluster "mq" as another operator might leave them: the names, labels and markers that
# users know, around scripts and settings that differ from ours. Labels and the owner are added when they are created.
apiVersion: v1
kind: Service
metadata: {name: mq-nodes}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: mq}
  ports: [{name: epmd, port: 4369}, {name: cluster-rpc, port: 25672}]
---
apiVersion: v1
kind: Service
metadata:
  name: mq
  annotations: {balancer.example/id: lb-7}
spec:
  type: NodePort
  selector: {app.kubernetes.io/name: mq}
  ports:
    - {name: prometheus, port: 15692}
    - {name: management, port: 15672}
    - {name: amqp, port: 5672}
    - {name: extra, port: 9000}
---
apiVersion: v1
kind: Secret
metadata: {name: mq-erlang-cookie}
stringData: {.erlang.cookie: their-cookie}
---
apiVersion: v1
kind: Secret
metadata: {name: mq-default-user}
stringData:
  username: their-user
  password: their-password
  default_user.conf: "default_user = their-user\ndefault_pass = their-password\n"
---
apiVersion: v1
kind: ConfigMap
metadata: {name: mq-plugins-conf}
data: {enabled_plugins: "[rabbitmq_peer_discovery_k8s,rabbitmq_prometheus,rabbitmq_management]."}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: mq-server-conf
  annotations: {rabbitmq.com/serverConfUpdatedAt: "2026-03-02T00:00:00Z"}
data:
  operatorDefaults.conf: |
    cluster_name = mq
    cluster_formation.target_cluster_size_hint = 3
  userDefinedConfiguration.conf: |
    heartbeat = 30
    motd_file = unquoted
  advanced.config: "% nothing yet"
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: mq-server}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: mq-server
  annotations: {rabbitmq.com/createdAt: "2026-01-01T00:00:00Z"}
spec:
  replicas: 3
  serviceName: mq-nodes
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app.kubernetes.io/name: mq}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 0}}
  volumeClaimTemplates:
    - metadata: {name: persistence}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}
  template:
    metadata:
      labels: {app.kubernetes.io/name: mq, app.kubernetes.io/component: rabbitmq, app.kubernetes.io/part-of: rabbitmq}
      annotations: {rabbitmq.com/lastRestartAt: "2026-03-01T00:00:00Z"}
    spec:
      serviceAccountName: mq-server
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: theirs, operator: DoesNotExist}]}]
      volumes: [{name: their-volume, configMap: {name: mq-server-conf}}]
      initContainers:
        - name: setup-container
          image: rabbitmq:4.1.3
          command: [sh, -c, their-setup]
          env: [{name: TWICE, value: a}, {name: TWICE, value: b}]
      containers:
        - name: rabbitmq
          image: rabbitmq:4.1.3
          env: [{name: THEIR_VARIABLE, value: "1"}]
          volumeMounts: [{name: their-volume, mountPath: /etc/rabbitmq/advanced.config, subPath: advanced.config}]
          startupProbe: {httpGet: {path: /their-check, port: 15672}}
          lifecycle: {preStop: {exec: {command: [their-hook]}}}
