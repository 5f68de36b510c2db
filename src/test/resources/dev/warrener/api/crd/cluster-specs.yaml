# Specs for RabbitmqCluster that use none of our additions. A refused one names the field that the error must mention.
accepted:
  nothing set: {}
  empty objects: {service: {}, persistence: {}, rabbitmq: {}, tls: {}, override: {}, secretBackend: {externalSecret: {}}}
  zeroes: {replicas: 0, delayStartSeconds: 0, terminationGracePeriodSeconds: 0, persistence: {storage: 0}}
  empty resources: {resources: {}}
  quantities in every spelling:
    resources:
      limits: {cpu: 2, memory: 1.5Gi, ephemeral-storage: "1e9", example.com/widget: "+1"}
      requests: {cpu: 500m, memory: "1073741824", ephemeral-storage: ".5G"}
  limits below requests: {resources: {limits: {cpu: 1}, requests: {cpu: 2}}}
  memory-backed storage: {persistence: {storage: "0", emptyDir: {medium: Memory, sizeLimit: 1Gi}}}
  no storage class: {persistence: {storageClassName: ""}}
  a dual-stack load balancer: {service: {type: LoadBalancer, ipFamilyPolicy: PreferDualStack, labels: {tier: edge}}}
  pull secrets: {imagePullSecrets: [{name: registry}, {}]}
  TLS only without a certificate: {tls: {disableNonTLSListeners: true}}
  variables in envConfig: {rabbitmq: {envConfig: "A=$HOME\nB=${A} $ (x)"}}
  substitution outside envConfig: {rabbitmq: {additionalConfig: "cluster_name = $(x)`y`"}}
  repeated plugins: {rabbitmq: {additionalPlugins: [rabbitmq_mqtt, rabbitmq_mqtt]}}
  all of Vault:
    secretBackend:
      vault:
        role: broker
        annotations: {vault.hashicorp.com/log-level: debug}
        defaultUserPath: kv/data/broker
        defaultUserUpdaterImage: ""
        tls: {pkiIssuerPath: pki/issue/broker, pkiRootPath: pki/cert/ca, commonName: mq, altNames: "a,b", ipSans: "::1"}
  scheduling:
    tolerations: [{operator: Exists}, {key: spot, effect: NoExecute, tolerationSeconds: 60}]
    affinity:
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 10
            podAffinityTerm: {topologyKey: rack, labelSelector: {matchExpressions: [{key: app, operator: Exists}]}}
  one Service port on two protocols:
    override: {service: {spec: {ports: [{name: a, port: 53}, {name: b, port: 53, protocol: UDP, targetPort: dns}]}}}
  StatefulSet settings:
    override:
      statefulSet:
        metadata: {labels: {team: a}, annotations: {note: b}}
        spec:
          replicas: 5
          minReadySeconds: 10
          serviceName: peers
          podManagementPolicy: OrderedReady
          selector: {matchLabels: {team: a}}
          updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1, maxUnavailable: 25%}}
          persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain}
          volumeClaimTemplates:
            - apiVersion: v1
              kind: PersistentVolumeClaim
              metadata: {name: persistence, namespace: elsewhere, labels: {backup: daily}}
              spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  a pod with empty values:
    override: {statefulSet: {spec: {template: {spec: {containers: [], tolerations: [], securityContext: {}}}}}}
  a sidecar:
    override:
      statefulSet:
        spec:
          template:
            spec:
              containers:
                - name: shipper
                  ports: [{containerPort: 9000}]
                  env: [{name: TOKEN, valueFrom: {secretKeyRef: {key: token}}}]
                  livenessProbe: {grpc: {port: 9000}}
                  readinessProbe: {httpGet: {port: web}}
              volumes: [{name: legacy, rbd: {monitors: [ceph], image: logs}}]

refused:
  negative replicas: {field: spec.replicas, spec: {replicas: -1}}
  quoted replicas: {field: spec.replicas, spec: {replicas: "3"}}
  fractional replicas: {field: spec.replicas, spec: {replicas: 1.5}}
  a negative delay: {field: spec.delayStartSeconds, spec: {delayStartSeconds: -1}}
  a negative grace period: {field: spec.terminationGracePeriodSeconds, spec: {terminationGracePeriodSeconds: -1}}
  a misspelt field: {field: spec.replica, spec: {replica: 3}}
  a quoted boolean: {field: spec.skipPostDeploySteps, spec: {skipPostDeploySteps: "true"}}
  an unknown Service type: {field: spec.service.type, spec: {service: {type: ExternalName}}}
  an unknown IP family policy: {field: spec.service.ipFamilyPolicy, spec: {service: {ipFamilyPolicy: DualStack}}}
  a number as an annotation: {field: spec.service.annotations.ttl, spec: {service: {annotations: {ttl: 60}}}}
  storage in GB: {field: spec.persistence.storage, spec: {persistence: {storage: 10GB}}}
  a size limit with a space: {field: emptyDir.sizeLimit, spec: {persistence: {emptyDir: {sizeLimit: 1 Gi}}}}
  an unquoted fraction of a CPU: {field: spec.resources.limits.cpu, spec: {resources: {limits: {cpu: 0.5}}}}
  a hyphen in a plugin: {field: "additionalPlugins[0]", spec: {rabbitmq: {additionalPlugins: [rabbitmq-mqtt]}}}
  an empty plugin name: {field: "additionalPlugins[0]", spec: {rabbitmq: {additionalPlugins: [""]}}}
  command substitution: {field: spec.rabbitmq.envConfig, spec: {rabbitmq: {envConfig: "A=$(hostname)"}}}
  backticks: {field: spec.rabbitmq.envConfig, spec: {rabbitmq: {envConfig: "A=`hostname`"}}}
  an affinity term with no topology key:
    field: topologyKey
    spec: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {}}]}}}
  a Service port with no number: {field: "ports[0].port", spec: {override: {service: {spec: {ports: [{name: a}]}}}}}
  a repeated Service port:
    field: "ports[1]"
    spec: {override: {service: {spec: {ports: [{name: a, port: 80}, {name: b, port: 80, protocol: TCP}]}}}}
  a pod with no containers field:
    field: template.spec.containers
    spec: {override: {statefulSet: {spec: {template: {spec: {priorityClassName: high}}}}}}
  a container with no name:
    field: "containers[0].name"
    spec: {override: {statefulSet: {spec: {template: {spec: {containers: [{image: shipper}]}}}}}}
  a repeated variable:
    field: "env[1]"
    spec: {override: {statefulSet: {spec: {template: {spec: {containers: [{name: a, env: [{name: X}, {name: X}]}]}}}}}}
  a patch directive:
    field: $patch
    spec: {override: {statefulSet: {spec: {template: {spec: {containers: [{name: a, $patch: delete}]}}}}}}
  a claim template with a bad size:
    field: requests.storage
    spec: {override: {statefulSet: {spec: {volumeClaimTemplates: [{spec: {resources: {requests: {storage: big}}}}]}}}}
