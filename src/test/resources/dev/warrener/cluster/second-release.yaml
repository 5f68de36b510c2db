# What the second release stored for a three-node cluster, as the API server returned it, less the field owners.
apiVersion: rabbitmq.com/v1beta1
kind: RabbitmqCluster
metadata:
  annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"apiVersion":"rabbitmq.com/v1beta1","kind":"RabbitmqCluster","metadata":{"annotations":{},"labels":{"team":"shop"},"name":"mq","namespace":"shop"},"spec":{"rabbitmq":{"additionalConfig":"heartbeat
      = 30","additionalPlugins":["rabbitmq_stomp"],"advancedConfig":"[]."},"replicas":3,"service":{"type":"NodePort"}}}

      ', warrener.dev/accepted: H4sIAAAAAAAA/22SS0/rMBCF/wryugl2khvSSHd1F4gNqoRYVQg59qQdyY/gB6hC/e933JbCgt3Y/uacMyN/soyajWzm0PRDJ6r2j+yqTrVQTWKGSjTzAJrztWwbtmJxAcXGT6bByMNTkiE9gfJORza2fMUWCBFjAqegUDH5IHdUMsHvkR1XLMhpwmTfyqvUGhN6J80/72bcEbYHUpxAppu/Ny0nv29mY/IOHflsryKvpG8X9lKwd0me+iq0falPdrAYVLKkK4foc1AQi7lBi+lUqSVTQ8M5t2RowfpwKBeXwPCWIf4kxa8koRHCO54HT4elTP3oNWx8SEUoQbDoZBnmPkgFGwjo9XV7Pe8GzonTMMtszoZoz9v7Gnjs6rbuKisd3VtwiWKcmE02hqQClL4tLSRTmOdFS3J9uIjs9irU6G+/xG4vTlVhK+rVJIjSVPncN4qa16Ir2dGlYlYSlb+i7oYe1Cz6oYFGtBPciX5u1qr8jw9Mag+nFMfjf7wWMShdAgAA,
    warrener.dev/credentials-hash: 2571d96eaa4afd00930f16a1}
  creationTimestamp: '2026-12-29T14:09:19Z'
  finalizers: [deletion.finalizers.rabbitmqclusters.rabbitmq.com]
  generation: 1
  labels: {team: shop}
  name: mq
  namespace: shop
  resourceVersion: '311'
  uid: f0e26841-35a4-4c3e-b1fe-12f8ed009a32
spec:
  delayStartSeconds: 30
  persistence: {storage: 10Gi}
  rabbitmq:
    additionalConfig: heartbeat = 30
    additionalPlugins: [rabbitmq_stomp]
    advancedConfig: '[].'
  replicas: 3
  resources:
    limits: {cpu: 2000m, memory: 2Gi}
    requests: {cpu: 1000m, memory: 2Gi}
  service: {type: NodePort}
  terminationGracePeriodSeconds: 604800
status:
  binding: {name: mq-default-user}
  conditions:
  - {lastTransitionTime: '2026-12-29T14:09:23Z', message: 0/3 pods are ready, observedGeneration: 1, reason: NotAllPodsReady, status: 'False', type: AllReplicasReady}
  - {lastTransitionTime: '2026-12-29T14:09:23Z', observedGeneration: 1, reason: NoEndpointsAvailable, status: 'False', type: ClusterAvailable}
  - {lastTransitionTime: '2026-12-29T14:09:23Z', observedGeneration: 1, reason: NoWarnings, status: 'True', type: NoWarnings}
  - {lastTransitionTime: '2026-12-29T14:09:23Z', message: 'Waiting for mq-server-0, mq-server-1, mq-server-2 to become ready.', observedGeneration: 1, reason: Initialising,
    status: Unknown, type: ReconcileSuccess}
  - {lastTransitionTime: '2026-12-29T14:09:23Z', message: 'Waiting for mq-server-0, mq-server-1, mq-server-2 to become ready.', observedGeneration: 1, reason: PodsNotReady,
    status: 'False', type: Ready}
  - {lastTransitionTime: '2026-12-29T14:09:23Z', message: 'Waiting for mq-server-0, mq-server-1, mq-server-2 to become ready.', observedGeneration: 1, reason: PodsNotReady,
    status: 'True', type: Reconciling}
  - {lastTransitionTime: '2026-12-29T14:09:23Z', observedGeneration: 1, reason: NothingRefused, status: 'False', type: Stalled}
  - {lastTransitionTime: '2026-12-29T14:09:23Z', observedGeneration: 1, reason: NoRestartNeeded, status: 'False', type: RestartPending}
  - {lastTransitionTime: '2026-12-29T14:09:23Z', observedGeneration: 1, reason: NothingDeferred, status: 'True', type: TemplateCurrent}
  - {lastTransitionTime: '2026-12-29T14:09:23Z', message: No broker has answered., observedGeneration: 1, reason: NoAnswer, status: Unknown, type: BrokersHealthy}
  defaultUser:
    secretReference:
      keys: {password: password, username: username}
      name: mq-default-user
      namespace: shop
    serviceReference: {name: mq, namespace: shop}
  observedGeneration: 1
  quorumStatus: unavailable
  readyReplicas: 0
  replicas: 3
  selector: app.kubernetes.io/name=mq
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations: {warrener.dev/applied-hash: 1f9fd0418434af844df80a7f, warrener.dev/template-hash: c786ecf1682e213be716f29c, warrener.dev/template-intent: c786ecf1682e213be716f29c}
  creationTimestamp: '2026-12-29T14:09:23Z'
  generation: 1
  labels: {app.kubernetes.io/component: rabbitmq, app.kubernetes.io/name: mq, app.kubernetes.io/part-of: rabbitmq, team: shop}
  name: mq-server
  namespace: shop
  ownerReferences:
  - {apiVersion: rabbitmq.com/v1beta1, blockOwnerDeletion: true, controller: true, kind: RabbitmqCluster, name: mq, uid: f0e26841-35a4-4c3e-b1fe-12f8ed009a32}
  resourceVersion: '310'
  uid: d7357388-382d-4479-af86-ba5ccf33e2cf
spec:
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
  podManagementPolicy: Parallel
  replicas: 3
  revisionHistoryLimit: 10
  selector:
    matchLabels: {app.kubernetes.io/name: mq}
  serviceName: mq-nodes
  template:
    metadata:
      annotations: {kubectl.kubernetes.io/default-container: rabbitmq, warrener.dev/config-hash: fd91c3b088f86992b1c56d0f}
      labels: {app.kubernetes.io/component: rabbitmq, app.kubernetes.io/name: mq, app.kubernetes.io/part-of: rabbitmq}
    spec:
      automountServiceAccountToken: true
      containers:
      - env:
        - name: MY_POD_NAME
          valueFrom:
            fieldRef: {apiVersion: v1, fieldPath: metadata.name}
        - name: MY_POD_NAMESPACE
          valueFrom:
            fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}
        - {name: K8S_SERVICE_NAME, value: mq-nodes}
        - {name: RABBITMQ_ENABLED_PLUGINS_FILE, value: /operator/enabled_plugins}
        - {name: RABBITMQ_USE_LONGNAME, value: 'true'}
        - {name: RABBITMQ_NODENAME, value: rabbit@$(MY_POD_NAME).$(K8S_SERVICE_NAME).$(MY_POD_NAMESPACE)}
        - {name: K8S_HOSTNAME_SUFFIX, value: .$(K8S_SERVICE_NAME).$(MY_POD_NAMESPACE)}
        image: rabbitmq:4.3.4-management
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            exec:
              command: [/bin/bash, -c, "released() { [ -s /etc/pod-info/skipPreStopChecks ] || [ -e /var/lib/rabbitmq/.skip-pre-stop-checks ]; }\nallowed() { find\
                  \ /var/lib/rabbitmq/.restart-allowed -mmin -1 2>/dev/null | grep -q .; }\nrunning() { rabbitmq-diagnostics -q check_running || [ $? = 75 ]; }\n\
                  queues_safe() {\n  rabbitmq-upgrade -q await_online_quorum_plus_one -t 5 &&\n    { rabbitmq-upgrade -q await_online_synchronized_mirror -t 5 ||\
                  \ [ $? = 64 ]; }\n}\nuntil released || allowed || queues_safe; do\n  running || exit 0\n  sleep 1\ndone\nreleased || rabbitmq-upgrade -q drain -t\
                  \ \"$1\"\n", pre-stop, '604800']
        name: rabbitmq
        ports:
        - {containerPort: 4369, name: epmd, protocol: TCP}
        - {containerPort: 5672, name: amqp, protocol: TCP}
        - {containerPort: 15672, name: management, protocol: TCP}
        - {containerPort: 15692, name: prometheus, protocol: TCP}
        - {containerPort: 61613, name: stomp, protocol: TCP}
        readinessProbe:
          failureThreshold: 3
          initialDelaySeconds: 10
          periodSeconds: 10
          successThreshold: 1
          tcpSocket: {port: amqp}
          timeoutSeconds: 5
        resources:
          limits: {cpu: '2', memory: 2Gi}
          requests: {cpu: '1', memory: 2Gi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
        startupProbe:
          failureThreshold: 30
          httpGet: {path: /api/health/checks/reached-target-cluster-size, port: management, scheme: HTTP}
          initialDelaySeconds: 10
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 5
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - {mountPath: /var/lib/rabbitmq/, name: rabbitmq-erlang-cookie}
        - {mountPath: /var/lib/rabbitmq/mnesia/, name: persistence}
        - {mountPath: /operator, name: rabbitmq-plugins}
        - {mountPath: /etc/rabbitmq/conf.d/10-operatorDefaults.conf, name: rabbitmq-confd, subPath: operatorDefaults.conf}
        - {mountPath: /etc/rabbitmq/conf.d/90-userDefinedConfiguration.conf, name: rabbitmq-confd, subPath: userDefinedConfiguration.conf}
        - {mountPath: /etc/pod-info/, name: pod-info}
        - {mountPath: /etc/rabbitmq/conf.d/11-default_user.conf, name: rabbitmq-confd, subPath: default_user.conf}
        - {mountPath: /etc/rabbitmq/advanced.config, name: server-conf, subPath: advanced.config}
      dnsPolicy: ClusterFirst
      initContainers:
      - command: [sh, -c, "set -e\ncat /tmp/rabbitmq-plugins/enabled_plugins >/operator/enabled_plugins\ncd /var/lib/rabbitmq\ncat /tmp/erlang-cookie-secret/.erlang.cookie\
            \ >.erlang.cookie\necho '[default]' >.rabbitmqadmin.conf\nsed -n -e \"s/= *'\\([^']*\\)' *$/= \\1/\" \\\n  -e 's/^default_user *=/username =/p' -e 's/^default_pass\
            \ *=/password =/p' \"$1\" >>.rabbitmqadmin.conf\nchmod 600 .erlang.cookie .rabbitmqadmin.conf\nls -A mnesia | grep -qE '^(rabbit@|[.]used$)' || printf\
            \ 'empty volume' >/dev/termination-log\ntouch mnesia/.used\nsleep \"$2\"\n", setup, /tmp/default_user.conf, '30']
        image: rabbitmq:4.3.4-management
        imagePullPolicy: IfNotPresent
        name: setup-container
        resources:
          limits: {cpu: 20m, memory: 64Mi}
          requests: {cpu: 20m, memory: 64Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - {mountPath: /tmp/rabbitmq-plugins/, name: plugins-conf}
        - {mountPath: /var/lib/rabbitmq/, name: rabbitmq-erlang-cookie}
        - {mountPath: /tmp/erlang-cookie-secret/, name: erlang-cookie-secret}
        - {mountPath: /operator, name: rabbitmq-plugins}
        - {mountPath: /var/lib/rabbitmq/mnesia/, name: persistence}
        - {mountPath: /tmp/default_user.conf, name: rabbitmq-confd, subPath: default_user.conf}
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        fsGroup: 0
        runAsNonRoot: true
        runAsUser: 999
        seccompProfile: {type: RuntimeDefault}
      serviceAccount: mq-server
      serviceAccountName: mq-server
      terminationGracePeriodSeconds: 604800
      topologySpreadConstraints:
      - labelSelector:
          matchLabels: {app.kubernetes.io/name: mq}
        maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: ScheduleAnyway
      volumes:
      - configMap: {defaultMode: 420, name: mq-plugins-conf}
        name: plugins-conf
      - name: rabbitmq-confd
        projected:
          defaultMode: 420
          sources:
          - configMap:
              items:
              - {key: operatorDefaults.conf, path: operatorDefaults.conf}
              - {key: userDefinedConfiguration.conf, path: userDefinedConfiguration.conf}
              name: mq-server-conf
          - secret:
              items:
              - {key: default_user.conf, path: default_user.conf}
              name: mq-default-user
      - emptyDir: {}
        name: rabbitmq-erlang-cookie
      - name: erlang-cookie-secret
        secret: {defaultMode: 420, secretName: mq-erlang-cookie}
      - emptyDir: {}
        name: rabbitmq-plugins
      - downwardAPI:
          defaultMode: 420
          items:
          - fieldRef: {apiVersion: v1, fieldPath: 'metadata.labels[''skipPreStopChecks'']'}
            path: skipPreStopChecks
        name: pod-info
      - configMap: {defaultMode: 420, name: mq-server-conf}
        name: server-conf
  updateStrategy: {type: OnDelete}
  volumeClaimTemplates:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      labels: {app.kubernetes.io/component: rabbitmq, app.kubernetes.io/name: mq, app.kubernetes.io/part-of: rabbitmq}
      name: persistence
      namespace: shop
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests: {storage: 10Gi}
      volumeMode: Filesystem
    status: {phase: Pending}
status: {availableReplicas: 0, collisionCount: 0, currentReplicas: 3, currentRevision: mq-server-7c66487575, observedGeneration: 1, replicas: 3, updateRevision: mq-server-7c66487575,
  updatedReplicas: 3}
---
apiVersion: v1
data: {advanced.config: '[].', operatorDefaults.conf: 'log.console                                = true

    queue_master_locator                       = min-masters

    disk_free_limit.absolute                   = 2GB

    cluster_partition_handling                 = pause_minority

    cluster_formation.peer_discovery_backend   = rabbit_peer_discovery_k8s

    cluster_formation.k8s.host                 = kubernetes.default

    cluster_formation.k8s.address_type         = hostname

    cluster_formation.target_cluster_size_hint = 3

    cluster_name                               = mq

    auth_mechanisms.1                          = PLAIN

    auth_mechanisms.2                          = AMQPLAIN

    ', userDefinedConfiguration.conf: 'total_memory_available_override_value = 1717986919

    heartbeat                             = 30

    '}
kind: ConfigMap
metadata:
  annotations: {warrener.dev/applied-hash: da34779efd5eefa8f05ed295}
  creationTimestamp: '2026-12-29T14:09:23Z'
  labels: {app.kubernetes.io/component: rabbitmq, app.kubernetes.io/name: mq, app.kubernetes.io/part-of: rabbitmq, team: shop}
  name: mq-server-conf
  namespace: shop
  ownerReferences:
  - {apiVersion: rabbitmq.com/v1beta1, blockOwnerDeletion: true, controller: true, kind: RabbitmqCluster, name: mq, uid: f0e26841-35a4-4c3e-b1fe-12f8ed009a32}
  resourceVersion: '278'
  uid: 3e5957ae-08aa-4b48-8753-161da88ef396
