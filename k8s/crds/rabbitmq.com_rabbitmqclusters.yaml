# Written by scripts/generate from the records in dev.warrener.api.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: rabbitmqclusters.rabbitmq.com
spec:
  group: rabbitmq.com
  scope: Namespaced
  names:
    kind: RabbitmqCluster
    listKind: RabbitmqClusterList
    plural: rabbitmqclusters
    singular: rabbitmqcluster
    shortNames:
    - rmq
    categories:
    - rabbitmq
  versions:
  - name: v1beta1
    served: true
    storage: true
    subresources:
      status: {}
      scale:
        specReplicasPath: .spec.replicas
        statusReplicasPath: .status.replicas
        labelSelectorPath: .status.selector
    additionalPrinterColumns:
    - name: Ready
      type: string
      jsonPath: ".status.conditions[?(@.type == 'Ready')].status"
    - name: Up
      type: integer
      jsonPath: .status.readyReplicas
    - name: Wanted
      type: integer
      jsonPath: .spec.replicas
    - name: Reason
      type: string
      jsonPath: ".status.conditions[?(@.type == 'Ready')].reason"
    - name: AllReplicasReady
      type: string
      jsonPath: ".status.conditions[?(@.type == 'AllReplicasReady')].status"
    - name: ReconcileSuccess
      type: string
      jsonPath: ".status.conditions[?(@.type == 'ReconcileSuccess')].status"
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Version
      type: string
      jsonPath: .metadata.annotations.rabbitmq\.com/version
      priority: 1
    - name: Message
      type: string
      jsonPath: ".status.conditions[?(@.type == 'Ready')].message"
      priority: 1
    schema:
      openAPIV3Schema:
        type: object
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            type: object
            description: "The cluster that you want. The operator never writes here. When it cannot apply a field, it keeps that field's last good value, lists it in `status.refusals` and applies the rest."
            properties:
              replicas:
                description: "The number of RabbitMQ nodes. Choose an odd number, so that a majority survives a partition. When it is lowered, each leaving node hands its queues over first. 0 stops the cluster and keeps its data."
                type: integer
                format: int32
                minimum: 0
                x-kubernetes-validations:
                - rule: self <= 100 || dyn(oldSelf) == self || dyn(oldSelf) == optional.of(self)
                  optionalOldSelf: true
                  message: must be at most 100
                default: 1
              image:
                description: "The RabbitMQ image, which must include the management plugin. When absent, the operator's default is used and remembered in an annotation, so a newer operator does not upgrade the brokers. A change to another release series is held until the version path and the feature flags allow it."
                type: string
              imagePullSecrets:
                description: "Secrets with credentials for the image's registry. When absent, the operator's default list is used; an empty list means none."
                type: array
                items:
                  type: object
                  title: LocalObjectReference
                  x-kubernetes-map-type: atomic
                  properties:
                    name:
                      type: string
                      default: ""
              service:
                description: The Service that clients connect to.
                type: object
                properties:
                  type:
                    description: How the Service is exposed.
                    type: string
                    enum:
                    - ClusterIP
                    - LoadBalancer
                    - NodePort
                    default: ClusterIP
                  annotations:
                    description: Annotations for the Service. They win over those copied from the RabbitmqCluster.
                    type: object
                    additionalProperties:
                      type: string
                  labels:
                    description: Extra labels for the Service. They never replace a label that the operator sets.
                    type: object
                    additionalProperties:
                      type: string
                  ipFamilyPolicy:
                    description: The IP family policy of both the client Service and the headless one.
                    type: string
                    enum:
                    - SingleStack
                    - PreferDualStack
                    - RequireDualStack
                  nodePorts:
                    description: "Fixed node ports by port name, such as `amqp: 30672`. Other ports keep the number that Kubernetes gave them. A number that is taken or out of range is refused in the status."
                    type: object
                    additionalProperties:
                      type: integer
                      format: int32
                  ports:
                    description: "The names of the ports to expose, such as `amqp`. When absent, all. The others go to the ClusterIP Service `NAME-internal`."
                    type: array
                    items:
                      type: string
                    maxItems: 100
                default:
                  type: ClusterIP
              persistence:
                description: The storage of each node.
                type: object
                properties:
                  storage:
                    description: "The size of each node's volume. It can grow if the storage class allows expansion, and shrinks only with `replaceVolumes`. With 0 there are no claims, and a node's data goes with its pod."
                    x-kubernetes-int-or-string: true
                    anyOf:
                    - type: integer
                    - type: string
                    pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+))?$"
                    default: 10Gi
                  storageClassName:
                    description: "The storage class of the claims; when absent, the Kubernetes cluster's default, and when empty, no class. A change after creation needs `replaceVolumes`."
                    type: string
                  emptyDir:
                    description: The volume that holds the data when `storage` is 0.
                    type: object
                    properties:
                      medium:
                        description: "`Memory` for a tmpfs; when absent, the node's disk."
                        type: string
                      sizeLimit:
                        description: The most that the volume may hold.
                        x-kubernetes-int-or-string: true
                        anyOf:
                        - type: integer
                        - type: string
                        pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+))?$"
                  replaceVolumes:
                    description: "Carry out a smaller size or another storage class, also in the override's claim templates, by copying each node's data to a new volume. The nodes stop for that, one at a time."
                    type: boolean
                default:
                  storage: 10Gi
              resources:
                description: CPU and memory of the `rabbitmq` container. The default applies only when the whole field is absent. RabbitMQ's memory alarm follows the memory limit. A limit below its request is refused.
                type: object
                title: ResourceRequirements
                properties:
                  claims:
                    type: array
                    items:
                      type: object
                      title: ResourceClaim
                      required:
                      - name
                      properties:
                        name:
                          type: string
                        request:
                          type: string
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys:
                    - name
                  limits:
                    type: object
                    additionalProperties:
                      x-kubernetes-int-or-string: true
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+))?$"
                  requests:
                    type: object
                    additionalProperties:
                      x-kubernetes-int-or-string: true
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+))?$"
                default:
                  limits:
                    cpu: 2000m
                    memory: 2Gi
                  requests:
                    cpu: 1000m
                    memory: 2Gi
              affinity:
                description: Scheduling affinity of the pods.
                type: object
                title: Affinity
                properties:
                  nodeAffinity:
                    type: object
                    title: NodeAffinity
                    properties:
                      preferredDuringSchedulingIgnoredDuringExecution:
                        type: array
                        items:
                          type: object
                          title: PreferredSchedulingTerm
                          required:
                          - weight
                          - preference
                          properties:
                            preference:
                              type: object
                              title: NodeSelectorTerm
                              x-kubernetes-map-type: atomic
                              properties:
                                matchExpressions:
                                  type: array
                                  items:
                                    type: object
                                    title: NodeSelectorRequirement
                                    required:
                                    - key
                                    - operator
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        type: array
                                        items:
                                          type: string
                                matchFields:
                                  type: array
                                  items:
                                    type: object
                                    title: NodeSelectorRequirement
                                    required:
                                    - key
                                    - operator
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        type: array
                                        items:
                                          type: string
                            weight:
                              type: integer
                              format: int32
                      requiredDuringSchedulingIgnoredDuringExecution:
                        type: object
                        title: NodeSelector
                        required:
                        - nodeSelectorTerms
                        x-kubernetes-map-type: atomic
                        properties:
                          nodeSelectorTerms:
                            type: array
                            items:
                              type: object
                              title: NodeSelectorTerm
                              x-kubernetes-map-type: atomic
                              properties:
                                matchExpressions:
                                  type: array
                                  items:
                                    type: object
                                    title: NodeSelectorRequirement
                                    required:
                                    - key
                                    - operator
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        type: array
                                        items:
                                          type: string
                                matchFields:
                                  type: array
                                  items:
                                    type: object
                                    title: NodeSelectorRequirement
                                    required:
                                    - key
                                    - operator
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        type: array
                                        items:
                                          type: string
                  podAffinity:
                    type: object
                    title: PodAffinity
                    properties:
                      preferredDuringSchedulingIgnoredDuringExecution:
                        type: array
                        items:
                          type: object
                          title: WeightedPodAffinityTerm
                          required:
                          - weight
                          - podAffinityTerm
                          properties:
                            podAffinityTerm:
                              type: object
                              title: PodAffinityTerm
                              required:
                              - topologyKey
                              properties:
                                labelSelector:
                                  type: object
                                  title: LabelSelector
                                  x-kubernetes-map-type: atomic
                                  properties:
                                    matchExpressions:
                                      type: array
                                      items:
                                        type: object
                                        title: LabelSelectorRequirement
                                        required:
                                        - key
                                        - operator
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            type: array
                                            items:
                                              type: string
                                    matchLabels:
                                      type: object
                                      additionalProperties:
                                        type: string
                                matchLabelKeys:
                                  type: array
                                  items:
                                    type: string
                                mismatchLabelKeys:
                                  type: array
                                  items:
                                    type: string
                                namespaceSelector:
                                  type: object
                                  title: LabelSelector
                                  x-kubernetes-map-type: atomic
                                  properties:
                                    matchExpressions:
                                      type: array
                                      items:
                                        type: object
                                        title: LabelSelectorRequirement
                                        required:
                                        - key
                                        - operator
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            type: array
                                            items:
                                              type: string
                                    matchLabels:
                                      type: object
                                      additionalProperties:
                                        type: string
                                namespaces:
                                  type: array
                                  items:
                                    type: string
                                topologyKey:
                                  type: string
                            weight:
                              type: integer
                              format: int32
                      requiredDuringSchedulingIgnoredDuringExecution:
                        type: array
                        items:
                          type: object
                          title: PodAffinityTerm
                          required:
                          - topologyKey
                          properties:
                            labelSelector:
                              type: object
                              title: LabelSelector
                              x-kubernetes-map-type: atomic
                              properties:
                                matchExpressions:
                                  type: array
                                  items:
                                    type: object
                                    title: LabelSelectorRequirement
                                    required:
                                    - key
                                    - operator
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        type: array
                                        items:
                                          type: string
                                matchLabels:
                                  type: object
                                  additionalProperties:
                                    type: string
                            matchLabelKeys:
                              type: array
                              items:
                                type: string
                            mismatchLabelKeys:
                              type: array
                              items:
                                type: string
                            namespaceSelector:
                              type: object
                              title: LabelSelector
                              x-kubernetes-map-type: atomic
                              properties:
                                matchExpressions:
                                  type: array
                                  items:
                                    type: object
                                    title: LabelSelectorRequirement
                                    required:
                                    - key
                                    - operator
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        type: array
                                        items:
                                          type: string
                                matchLabels:
                                  type: object
                                  additionalProperties:
                                    type: string
                            namespaces:
                              type: array
                              items:
                                type: string
                            topologyKey:
                              type: string
                  podAntiAffinity:
                    type: object
                    title: PodAntiAffinity
                    properties:
                      preferredDuringSchedulingIgnoredDuringExecution:
                        type: array
                        items:
                          type: object
                          title: WeightedPodAffinityTerm
                          required:
                          - weight
                          - podAffinityTerm
                          properties:
                            podAffinityTerm:
                              type: object
                              title: PodAffinityTerm
                              required:
                              - topologyKey
                              properties:
                                labelSelector:
                                  type: object
                                  title: LabelSelector
                                  x-kubernetes-map-type: atomic
                                  properties:
                                    matchExpressions:
                                      type: array
                                      items:
                                        type: object
                                        title: LabelSelectorRequirement
                                        required:
                                        - key
                                        - operator
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            type: array
                                            items:
                                              type: string
                                    matchLabels:
                                      type: object
                                      additionalProperties:
                                        type: string
                                matchLabelKeys:
                                  type: array
                                  items:
                                    type: string
                                mismatchLabelKeys:
                                  type: array
                                  items:
                                    type: string
                                namespaceSelector:
                                  type: object
                                  title: LabelSelector
                                  x-kubernetes-map-type: atomic
                                  properties:
                                    matchExpressions:
                                      type: array
                                      items:
                                        type: object
                                        title: LabelSelectorRequirement
                                        required:
                                        - key
                                        - operator
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            type: array
                                            items:
                                              type: string
                                    matchLabels:
                                      type: object
                                      additionalProperties:
                                        type: string
                                namespaces:
                                  type: array
                                  items:
                                    type: string
                                topologyKey:
                                  type: string
                            weight:
                              type: integer
                              format: int32
                      requiredDuringSchedulingIgnoredDuringExecution:
                        type: array
                        items:
                          type: object
                          title: PodAffinityTerm
                          required:
                          - topologyKey
                          properties:
                            labelSelector:
                              type: object
                              title: LabelSelector
                              x-kubernetes-map-type: atomic
                              properties:
                                matchExpressions:
                                  type: array
                                  items:
                                    type: object
                                    title: LabelSelectorRequirement
                                    required:
                                    - key
                                    - operator
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        type: array
                                        items:
                                          type: string
                                matchLabels:
                                  type: object
                                  additionalProperties:
                                    type: string
                            matchLabelKeys:
                              type: array
                              items:
                                type: string
                            mismatchLabelKeys:
                              type: array
                              items:
                                type: string
                            namespaceSelector:
                              type: object
                              title: LabelSelector
                              x-kubernetes-map-type: atomic
                              properties:
                                matchExpressions:
                                  type: array
                                  items:
                                    type: object
                                    title: LabelSelectorRequirement
                                    required:
                                    - key
                                    - operator
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        type: array
                                        items:
                                          type: string
                                matchLabels:
                                  type: object
                                  additionalProperties:
                                    type: string
                            namespaces:
                              type: array
                              items:
                                type: string
                            topologyKey:
                              type: string
              tolerations:
                description: Taints that the pods tolerate.
                type: array
                items:
                  type: object
                  title: Toleration
                  properties:
                    effect:
                      type: string
                    key:
                      type: string
                    operator:
                      type: string
                    tolerationSeconds:
                      type: integer
                      format: int64
                    value:
                      type: string
              rabbitmq:
                description: Plugins and configuration files. A change to what the files mean causes one rolling restart.
                type: object
                properties:
                  additionalPlugins:
                    description: "Plugins to enable besides peer discovery, management and Prometheus. A change is applied to the running nodes, unless it adds a port: that takes a rolling restart."
                    type: array
                    items:
                      type: string
                      maxLength: 100
                      pattern: ^\w+$
                    maxItems: 100
                  additionalConfig:
                    description: Settings in the format of `rabbitmq.conf`. They win over the operator's own.
                    type: string
                    maxLength: 100000
                  advancedConfig:
                    description: "The content of `advanced.config`, in Erlang terms."
                    type: string
                    maxLength: 100000
                  envConfig:
                    description: The content of `rabbitmq-env.conf`.
                    type: string
                    maxLength: 100000
                    x-kubernetes-validations:
                    - rule: '!(self.contains(''`'') || self.contains(''$(''))'
                      message: "a shell reads this file, so `$(` and backticks are not allowed"
                  erlangInetConfig:
                    description: "The content of `erl_inetrc`, which sets how Erlang resolves names, for example over IPv6."
                    type: string
                    maxLength: 2000
              tls:
                description: "TLS for client, management and metrics connections, and between the nodes."
                type: object
                properties:
                  secretName:
                    description: A Secret in this namespace with the keys `tls.crt` and `tls.key`. Setting it turns TLS on.
                    type: string
                  caSecretName:
                    description: "A Secret in this namespace with the key `ca.crt`, against which client certificates are verified. It may be the same Secret as `secretName`."
                    type: string
                  disableNonTLSListeners:
                    description: "Close the plain-text ports. Refused unless TLS is on, through `secretName` or Vault."
                    type: boolean
                  interNode:
                    description: "TLS between the nodes. Changing it stops all nodes at once, and so waits for approval."
                    type: object
                    properties:
                      enabled:
                        description: Whether the nodes talk to each other over mutual TLS. It needs `secretName` or `issuerRef`.
                        type: boolean
                      secretName:
                        description: "A Secret in this namespace with `tls.crt`, `tls.key` and `ca.crt`. The certificate must name every node, as `*.NAME-nodes.NAMESPACE` does, and be good for servers and for clients."
                        type: string
                      issuerRef:
                        description: "Gives each pod a certificate of its own, through cert-manager's CSI driver."
                        type: object
                        properties:
                          name:
                            description: The issuer's name.
                            type: string
                          kind:
                            description: "`Issuer`, which is the default, `ClusterIssuer`, or the kind of an external issuer."
                            type: string
                          group:
                            description: The API group of an external issuer.
                            type: string
                        required:
                        - name
              override:
                description: "Changes to the generated Service and StatefulSet, for what no other field covers."
                type: object
                properties:
                  statefulSet:
                    description: Changes to the StatefulSet.
                    type: object
                    properties:
                      metadata:
                        description: Metadata for the StatefulSet.
                        type: object
                        properties:
                          labels:
                            description: Merged by key over the generated labels.
                            type: object
                            additionalProperties:
                              type: string
                          annotations:
                            description: Merged by key over the generated annotations.
                            type: object
                            additionalProperties:
                              type: string
                      spec:
                        description: Changes to the StatefulSet's spec.
                        type: object
                        properties:
                          replicas:
                            description: Takes the place of `spec.replicas`.
                            type: integer
                            format: int32
                            x-kubernetes-validations:
                            - rule: self <= 100 || dyn(oldSelf) == self || dyn(oldSelf) == optional.of(self)
                              optionalOldSelf: true
                              message: must be at most 100
                          selector:
                            description: Replaces the pod selector. It cannot change after creation.
                            type: object
                            title: LabelSelector
                            x-kubernetes-map-type: atomic
                            properties:
                              matchExpressions:
                                type: array
                                items:
                                  type: object
                                  title: LabelSelectorRequirement
                                  required:
                                  - key
                                  - operator
                                  properties:
                                    key:
                                      type: string
                                    operator:
                                      type: string
                                    values:
                                      type: array
                                      items:
                                        type: string
                              matchLabels:
                                type: object
                                additionalProperties:
                                  type: string
                          template:
                            description: Changes to the pods.
                            type: object
                            properties:
                              metadata:
                                description: Metadata for the pods.
                                type: object
                                properties:
                                  name:
                                    description: Names a claim template. It has no effect on pods.
                                    type: string
                                  namespace:
                                    description: "Has no effect: pods and claims are in the cluster's namespace."
                                    type: string
                                  labels:
                                    description: Labels for each object made from the template.
                                    type: object
                                    additionalProperties:
                                      type: string
                                  annotations:
                                    description: Annotations for each object made from the template.
                                    type: object
                                    additionalProperties:
                                      type: string
                              spec:
                                description: "Merged over the generated pod spec as a strategic merge patch: containers, volumes and variables are matched by name. `containers` is required and may be `[]`. An empty `securityContext` removes the generated one. Privileged settings are refused unless the operator's administrator allows them."
                                type: object
                                title: PodSpec
                                required:
                                - containers
                                properties:
                                  activeDeadlineSeconds:
                                    type: integer
                                    format: int64
                                  affinity:
                                    type: object
                                    title: Affinity
                                    properties:
                                      nodeAffinity:
                                        type: object
                                        title: NodeAffinity
                                        properties:
                                          preferredDuringSchedulingIgnoredDuringExecution:
                                            type: array
                                            items:
                                              type: object
                                              title: PreferredSchedulingTerm
                                              required:
                                              - weight
                                              - preference
                                              properties:
                                                preference:
                                                  type: object
                                                  title: NodeSelectorTerm
                                                  x-kubernetes-map-type: atomic
                                                  properties:
                                                    matchExpressions:
                                                      type: array
                                                      items:
                                                        type: object
                                                        title: NodeSelectorRequirement
                                                        required:
                                                        - key
                                                        - operator
                                                        properties:
                                                          key:
                                                            type: string
                                                          operator:
                                                            type: string
                                                          values:
                                                            type: array
                                                            items:
                                                              type: string
                                                    matchFields:
                                                      type: array
                                                      items:
                                                        type: object
                                                        title: NodeSelectorRequirement
                                                        required:
                                                        - key
                                                        - operator
                                                        properties:
                                                          key:
                                                            type: string
                                                          operator:
                                                            type: string
                                                          values:
                                                            type: array
                                                            items:
                                                              type: string
                                                weight:
                                                  type: integer
                                                  format: int32
                                          requiredDuringSchedulingIgnoredDuringExecution:
                                            type: object
                                            title: NodeSelector
                                            required:
                                            - nodeSelectorTerms
                                            x-kubernetes-map-type: atomic
                                            properties:
                                              nodeSelectorTerms:
                                                type: array
                                                items:
                                                  type: object
                                                  title: NodeSelectorTerm
                                                  x-kubernetes-map-type: atomic
                                                  properties:
                                                    matchExpressions:
                                                      type: array
                                                      items:
                                                        type: object
                                                        title: NodeSelectorRequirement
                                                        required:
                                                        - key
                                                        - operator
                                                        properties:
                                                          key:
                                                            type: string
                                                          operator:
                                                            type: string
                                                          values:
                                                            type: array
                                                            items:
                                                              type: string
                                                    matchFields:
                                                      type: array
                                                      items:
                                                        type: object
                                                        title: NodeSelectorRequirement
                                                        required:
                                                        - key
                                                        - operator
                                                        properties:
                                                          key:
                                                            type: string
                                                          operator:
                                                            type: string
                                                          values:
                                                            type: array
                                                            items:
                                                              type: string
                                      podAffinity:
                                        type: object
                                        title: PodAffinity
                                        properties:
                                          preferredDuringSchedulingIgnoredDuringExecution:
                                            type: array
                                            items:
                                              type: object
                                              title: WeightedPodAffinityTerm
                                              required:
                                              - weight
                                              - podAffinityTerm
                                              properties:
                                                podAffinityTerm:
                                                  type: object
                                                  title: PodAffinityTerm
                                                  required:
                                                  - topologyKey
                                                  properties:
                                                    labelSelector:
                                                      type: object
                                                      title: LabelSelector
                                                      x-kubernetes-map-type: atomic
                                                      properties:
                                                        matchExpressions:
                                                          type: array
                                                          items:
                                                            type: object
                                                            title: LabelSelectorRequirement
                                                            required:
                                                            - key
                                                            - operator
                                                            properties:
                                                              key:
                                                                type: string
                                                              operator:
                                                                type: string
                                                              values:
                                                                type: array
                                                                items:
                                                                  type: string
                                                        matchLabels:
                                                          type: object
                                                          additionalProperties:
                                                            type: string
                                                    matchLabelKeys:
                                                      type: array
                                                      items:
                                                        type: string
                                                    mismatchLabelKeys:
                                                      type: array
                                                      items:
                                                        type: string
                                                    namespaceSelector:
                                                      type: object
                                                      title: LabelSelector
                                                      x-kubernetes-map-type: atomic
                                                      properties:
                                                        matchExpressions:
                                                          type: array
                                                          items:
                                                            type: object
                                                            title: LabelSelectorRequirement
                                                            required:
                                                            - key
                                                            - operator
                                                            properties:
                                                              key:
                                                                type: string
                                                              operator:
                                                                type: string
                                                              values:
                                                                type: array
                                                                items:
                                                                  type: string
                                                        matchLabels:
                                                          type: object
                                                          additionalProperties:
                                                            type: string
                                                    namespaces:
                                                      type: array
                                                      items:
                                                        type: string
                                                    topologyKey:
                                                      type: string
                                                weight:
                                                  type: integer
                                                  format: int32
                                          requiredDuringSchedulingIgnoredDuringExecution:
                                            type: array
                                            items:
                                              type: object
                                              title: PodAffinityTerm
                                              required:
                                              - topologyKey
                                              properties:
                                                labelSelector:
                                                  type: object
                                                  title: LabelSelector
                                                  x-kubernetes-map-type: atomic
                                                  properties:
                                                    matchExpressions:
                                                      type: array
                                                      items:
                                                        type: object
                                                        title: LabelSelectorRequirement
                                                        required:
                                                        - key
                                                        - operator
                                                        properties:
                                                          key:
                                                            type: string
                                                          operator:
                                                            type: string
                                                          values:
                                                            type: array
                                                            items:
                                                              type: string
                                                    matchLabels:
                                                      type: object
                                                      additionalProperties:
                                                        type: string
                                                matchLabelKeys:
                                                  type: array
                                                  items:
                                                    type: string
                                                mismatchLabelKeys:
                                                  type: array
                                                  items:
                                                    type: string
                                                namespaceSelector:
                                                  type: object
                                                  title: LabelSelector
                                                  x-kubernetes-map-type: atomic
                                                  properties:
                                                    matchExpressions:
                                                      type: array
                                                      items:
                                                        type: object
                                                        title: LabelSelectorRequirement
                                                        required:
                                                        - key
                                                        - operator
                                                        properties:
                                                          key:
                                                            type: string
                                                          operator:
                                                            type: string
                                                          values:
                                                            type: array
                                                            items:
                                                              type: string
                                                    matchLabels:
                                                      type: object
                                                      additionalProperties:
                                                        type: string
                                                namespaces:
                                                  type: array
                                                  items:
                                                    type: string
                                                topologyKey:
                                                  type: string
                                      podAntiAffinity:
                                        type: object
                                        title: PodAntiAffinity
                                        properties:
                                          preferredDuringSchedulingIgnoredDuringExecution:
                                            type: array
                                            items:
                                              type: object
                                              title: WeightedPodAffinityTerm
                                              required:
                                              - weight
                                              - podAffinityTerm
                                              properties:
                                                podAffinityTerm:
                                                  type: object
                                                  title: PodAffinityTerm
                                                  required:
                                                  - topologyKey
                                                  properties:
                                                    labelSelector:
                                                      type: object
                                                      title: LabelSelector
                                                      x-kubernetes-map-type: atomic
                                                      properties:
                                                        matchExpressions:
                                                          type: array
                                                          items:
                                                            type: object
                                                            title: LabelSelectorRequirement
                                                            required:
                                                            - key
                                                            - operator
                                                            properties:
                                                              key:
                                                                type: string
                                                              operator:
                                                                type: string
                                                              values:
                                                                type: array
                                                                items:
                                                                  type: string
                                                        matchLabels:
                                                          type: object
                                                          additionalProperties:
                                                            type: string
                                                    matchLabelKeys:
                                                      type: array
                                                      items:
                                                        type: string
                                                    mismatchLabelKeys:
                                                      type: array
                                                      items:
                                                        type: string
                                                    namespaceSelector:
                                                      type: object
                                                      title: LabelSelector
                                                      x-kubernetes-map-type: atomic
                                                      properties:
                                                        matchExpressions:
                                                          type: array
                                                          items:
                                                            type: object
                                                            title: LabelSelectorRequirement
                                                            required:
                                                            - key
                                                            - operator
                                                            properties:
                                                              key:
                                                                type: string
                                                              operator:
                                                                type: string
                                                              values:
                                                                type: array
                                                                items:
                                                                  type: string
                                                        matchLabels:
                                                          type: object
                                                          additionalProperties:
                                                            type: string
                                                    namespaces:
                                                      type: array
                                                      items:
                                                        type: string
                                                    topologyKey:
                                                      type: string
                                                weight:
                                                  type: integer
                                                  format: int32
                                          requiredDuringSchedulingIgnoredDuringExecution:
                                            type: array
                                            items:
                                              type: object
                                              title: PodAffinityTerm
                                              required:
                                              - topologyKey
                                              properties:
                                                labelSelector:
                                                  type: object
                                                  title: LabelSelector
                                                  x-kubernetes-map-type: atomic
                                                  properties:
                                                    matchExpressions:
                                                      type: array
                                                      items:
                                                        type: object
                                                        title: LabelSelectorRequirement
                                                        required:
                                                        - key
                                                        - operator
                                                        properties:
                                                          key:
                                                            type: string
                                                          operator:
                                                            type: string
                                                          values:
                                                            type: array
                                                            items:
                                                              type: string
                                                    matchLabels:
                                                      type: object
                                                      additionalProperties:
                                                        type: string
                                                matchLabelKeys:
                                                  type: array
                                                  items:
                                                    type: string
                                                mismatchLabelKeys:
                                                  type: array
                                                  items:
                                                    type: string
                                                namespaceSelector:
                                                  type: object
                                                  title: LabelSelector
                                                  x-kubernetes-map-type: atomic
                                                  properties:
                                                    matchExpressions:
                                                      type: array
                                                      items:
                                                        type: object
                                                        title: LabelSelectorRequirement
                                                        required:
                                                        - key
                                                        - operator
                                                        properties:
                                                          key:
                                                            type: string
                                                          operator:
                                                            type: string
                                                          values:
                                                            type: array
                                                            items:
                                                              type: string
                                                    matchLabels:
                                                      type: object
                                                      additionalProperties:
                                                        type: string
                                                namespaces:
                                                  type: array
                                                  items:
                                                    type: string
                                                topologyKey:
                                                  type: string
                                  automountServiceAccountToken:
                                    type: boolean
                                  containers:
                                    type: array
                                    items:
                                      type: object
                                      title: Container
                                      required:
                                      - name
                                      properties:
                                        args:
                                          type: array
                                          items:
                                            type: string
                                        command:
                                          type: array
                                          items:
                                            type: string
                                        env:
                                          type: array
                                          items:
                                            type: object
                                            title: EnvVar
                                            required:
                                            - name
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                              valueFrom:
                                                type: object
                                                title: EnvVarSource
                                                properties:
                                                  configMapKeyRef:
                                                    type: object
                                                    title: ConfigMapKeySelector
                                                    required:
                                                    - key
                                                    x-kubernetes-map-type: atomic
                                                    properties:
                                                      key:
                                                        type: string
                                                      name:
                                                        type: string
                                                        default: ""
                                                      optional:
                                                        type: boolean
                                                  fieldRef:
                                                    type: object
                                                    title: ObjectFieldSelector
                                                    required:
                                                    - fieldPath
                                                    x-kubernetes-map-type: atomic
                                                    properties:
                                                      apiVersion:
                                                        type: string
                                                      fieldPath:
                                                        type: string
                                                  fileKeyRef:
                                                    type: object
                                                    title: FileKeySelector
                                                    required:
                                                    - volumeName
                                                    - path
                                                    - key
                                                    x-kubernetes-map-type: atomic
                                                    properties:
                                                      key:
                                                        type: string
                                                      optional:
                                                        type: boolean
                                                        default: false
                                                      path:
                                                        type: string
                                                      volumeName:
                                                        type: string
                                                  resourceFieldRef:
                                                    type: object
                                                    title: ResourceFieldSelector
                                                    required:
                                                    - resource
                                                    x-kubernetes-map-type: atomic
                                                    properties:
                                                      containerName:
                                                        type: string
                                                      divisor:
                                                        x-kubernetes-int-or-string: true
                                                        anyOf:
                                                        - type: integer
                                                        - type: string
                                                        pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+))?$"
                                                      resource:
                                                        type: string
                                                  secretKeyRef:
                                                    type: object
                                                    title: SecretKeySelector
                                                    required:
                                                    - key
                                                    x-kubernetes-map-type: atomic
                                                    properties:
                                                      key:
                                                        type: string
                                                      name:
                                                        type: string
                                                        default: ""
                                                      optional:
                                                        type: boolean
                                          x-kubernetes-list-type: map
                                          x-kubernetes-list-map-keys:
                                          - name
                                        envFrom:
                                          type: array
                                          items:
                                            type: object
                                            title: EnvFromSource
                                            properties:
                                              configMapRef:
                                                type: object
                                                title: ConfigMapEnvSource
                                                properties:
                                                  name:
                                                    type: string
                                                    default: ""
                                                  optional:
                                                    type: boolean
                                              prefix:
                                                type: string
                                              secretRef:
                                                type: object
                                                title: SecretEnvSource
                                                properties:
                                                  name:
                                                    type: string
                                                    default: ""
                                                  optional:
                                                    type: boolean
                                        image:
                                          type: string
                                        imagePullPolicy:
                                          type: string
                                        lifecycle:
                                          type: object
                                          title: Lifecycle
                                          properties:
                                            postStart:
                                              type: object
                                              title: LifecycleHandler
                                              properties:
                                                exec:
                                                  type: object
                                                  title: ExecAction
                                                  properties:
                                                    command:
                                                      type: array
                                                      items:
                                                        type: string
                                                httpGet:
                                                  type: object
                                                  title: HTTPGetAction
                                                  required:
                                                  - port
                                                  properties:
                                                    host:
                                                      type: string
                                                    httpHeaders:
                                                      type: array
                                                      items:
                                                        type: object
                                                        title: HTTPHeader
                                                        required:
                                                        - name
                                                        - value
                                                        properties:
                                                          name:
                                                            type: string
                                                          value:
                                                            type: string
                                                    path:
                                                      type: string
                                                    port:
                                                      x-kubernetes-int-or-string: true
                                                      anyOf:
                                                      - type: integer
                                                      - type: string
                                                    protocol:
                                                      type: string
                                                    scheme:
                                                      type: string
                                                sleep:
                                                  type: object
                                                  title: SleepAction
                                                  required:
                                                  - seconds
                                                  properties:
                                                    seconds:
                                                      type: integer
                                                      format: int64
                                                tcpSocket:
                                                  type: object
                                                  title: TCPSocketAction
                                                  required:
                                                  - port
                                                  properties:
                                                    host:
                                                      type: string
                                                    port:
                                                      x-kubernetes-int-or-string: true
                                                      anyOf:
                                                      - type: integer
                                                      - type: string
                                            preStop:
                                              type: object
                                              title: LifecycleHandler
                                              properties:
                                                exec:
                                                  type: object
                                                  title: ExecAction
                                                  properties:
                                                    command:
                                                      type: array
                                                      items:
                                                        type: string
                                                httpGet:
                                                  type: object
                                                  title: HTTPGetAction
                                                  required:
                                                  - port
                                                  properties:
                                                    host:
                                                      type: string
                                                    httpHeaders:
                                                      type: array
                                                      items:
                                                        type: object
                                                        title: HTTPHeader
                                                        required:
                                                        - name
                                                        - value
                                                        properties:
                                                          name:
                                                            type: string
                                                          value:
                                                            type: string
                                                    path:
                                                      type: string
                                                    port:
                                                      x-kubernetes-int-or-string: true
                                                      anyOf:
                                                      - type: integer
                                                      - type: string
                                                    protocol:
                                                      type: string
                                                    scheme:
                                                      type: string
                                                sleep:
                                                  type: object
                                                  title: SleepAction
                                                  required:
                                                  - seconds
                                                  properties:
                                                    seconds:
                                                      type: integer
                                                      format: int64
                                                tcpSocket:
                                                  type: object
                                                  title: TCPSocketAction
                                                  required:
                                                  - port
                                                  properties:
                                                    host:
                                                      type: string
                                                    port:
                                                      x-kubernetes-int-or-string: true
                                                      anyOf:
                                                      - type: integer
                                                      - type: string
                                            stopSignal:
                                              type: string
                                        livenessProbe:
                                          type: object
                                          title: Probe
                                          properties:
                                            exec:
                                              type: object
                                              title: ExecAction
                                              properties:
                                                command:
                                                  type: array
                                                  items:
                                                    type: string
                                            failureThreshold:
                                              type: integer
                                              format: int32
                                            grpc:
                                              type: object
                                              title: GRPCAction
                                              required:
                                              - port
                                              properties:
                                                mode:
                                                  type: string
                                                port:
                                                  type: integer
                                                  format: int32
                                                service:
                                                  type: string
                                                  default: ""
                                            httpGet:
                                              type: object
                                              title: HTTPGetAction
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                httpHeaders:
                                                  type: array
                                                  items:
                                                    type: object
                                                    title: HTTPHeader
                                                    required:
                                                    - name
                                                    - value
                                                    properties:
                                                      name:
                                                        type: string
                                                      value:
                                                        type: string
                                                path:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  anyOf:
                                                  - type: integer
                                                  - type: string
                                                protocol:
                                                  type: string
                                                scheme:
                                                  type: string
                                            initialDelaySeconds:
                                              type: integer
                                              format: int32
                                            periodSeconds:
                                              type: integer
                                              format: int32
                                            successThreshold:
                                              type: integer
                                              format: int32
                                            tcpSocket:
                                              type: object
                                              title: TCPSocketAction
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  anyOf:
                                                  - type: integer
                                                  - type: string
                                            terminationGracePeriodSeconds:
                                              type: integer
                                              format: int64
                                            timeoutSeconds:
                                              type: integer
                                              format: int32
                                        name:
                                          type: string
                                        ports:
                                          type: array
                                          items:
                                            type: object
                                            title: ContainerPort
                                            required:
                                            - containerPort
                                            properties:
                                              containerPort:
                                                type: integer
                                                format: int32
                                              hostIP:
                                                type: string
                                              hostPort:
                                                type: integer
                                                format: int32
                                              name:
                                                type: string
                                              protocol:
                                                type: string
                                                default: TCP
                                          x-kubernetes-list-type: map
                                          x-kubernetes-list-map-keys:
                                          - containerPort
                                          - protocol
                                        readinessProbe:
                                          type: object
                                          title: Probe
                                          properties:
                                            exec:
                                              type: object
                                              title: ExecAction
                                              properties:
                                                command:
                                                  type: array
                                                  items:
                                                    type: string
                                            failureThreshold:
                                              type: integer
                                              format: int32
                                            grpc:
                                              type: object
                                              title: GRPCAction
                                              required:
                                              - port
                                              properties:
                                                mode:
                                                  type: string
                                                port:
                                                  type: integer
                                                  format: int32
                                                service:
                                                  type: string
                                                  default: ""
                                            httpGet:
                                              type: object
                                              title: HTTPGetAction
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                httpHeaders:
                                                  type: array
                                                  items:
                                                    type: object
                                                    title: HTTPHeader
                                                    required:
                                                    - name
                                                    - value
                                                    properties:
                                                      name:
                                                        type: string
                                                      value:
                                                        type: string
                                                path:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  anyOf:
                                                  - type: integer
                                                  - type: string
                                                protocol:
                                                  type: string
                                                scheme:
                                                  type: string
                                            initialDelaySeconds:
                                              type: integer
                                              format: int32
                                            periodSeconds:
                                              type: integer
                                              format: int32
                                            successThreshold:
                                              type: integer
                                              format: int32
                                            tcpSocket:
                                              type: object
                                              title: TCPSocketAction
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  anyOf:
                                                  - type: integer
                                                  - type: string
                                            terminationGracePeriodSeconds:
                                              type: integer
                                              format: int64
                                            timeoutSeconds:
                                              type: integer
                                              format: int32
                                        resizePolicy:
                                          type: array
                                          items:
                                            type: object
                                            title: ContainerResizePolicy
                                            required:
                                            - resourceName
                                            - restartPolicy
                                            properties:
                                              resourceName:
                                                type: string
                                              restartPolicy:
                                                type: string
                                        resources:
                                          type: object
                                          title: ResourceRequirements
                                          properties:
                                            claims:
                                              type: array
                                              items:
                                                type: object
                                                title: ResourceClaim
                                                required:
                                                - name
                                                properties:
                                                  name:
                                                    type: string
                                                  request:
                                                    type: string
                                              x-kubernetes-list-type: map
                                              x-kubernetes-list-map-keys:
                                              - name
                                            limits:
                                              type: object
                                              additionalProperties:
                                                x-kubernetes-int-or-string: true
                                                anyOf:
                                                - type: integer
                                                - type: string
                                                pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+))?$"
                                            requests:
                                              type: object
                                              additionalProperties:
                                                x-kubernetes-int-or-string: true
                                                anyOf:
                                                - type: integer
                                                - type: string
                                                pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+))?$"
                                        restartPolicy:
                                          type: string
                                        restartPolicyRules:
                                          type: array
                                          items:
                                            type: object
                                            title: ContainerRestartRule
                                            required:
                                            - action
                                            properties:
                                              action:
                                                type: string
                                              exitCodes:
                                                type: object
                                                title: ContainerRestartRuleOnExitCodes
                                                required:
                                                - operator
                                                properties:
                                                  operator:
                                                    type: string
                                                  values:
                                                    type: array
                                                    items:
                                                      type: integer
                                                      format: int32
                                                    x-kubernetes-list-type: set
                                        securityContext:
                                          type: object
                                          title: SecurityContext
                                          properties:
                                            allowPrivilegeEscalation:
                                              type: boolean
                                            appArmorProfile:
                                              type: object
                                              title: AppArmorProfile
                                              required:
                                              - type
                                              properties:
                                                localhostProfile:
                                                  type: string
                                                type:
                                                  type: string
                                            capabilities:
                                              type: object
                                              title: Capabilities
                                              properties:
                                                add:
                                                  type: array
                                                  items:
                                                    type: string
                                                drop:
                                                  type: array
                                                  items:
                                                    type: string
                                            privileged:
                                              type: boolean
                                            procMount:
                                              type: string
                                            readOnlyRootFilesystem:
                                              type: boolean
                                            runAsGroup:
                                              type: integer
                                              format: int64
                                            runAsNonRoot:
                                              type: boolean
                                            runAsUser:
                                              type: integer
                                              format: int64
                                            seLinuxOptions:
                                              type: object
                                              title: SELinuxOptions
                                              properties:
                                                level:
                                                  type: string
                                                role:
                                                  type: string
                                                type:
                                                  type: string
                                                user:
                                                  type: string
                                            seccompProfile:
                                              type: object
                                              title: SeccompProfile
                                              required:
                                              - type
                                              properties:
                                                localhostProfile:
                                                  type: string
                                                type:
                                                  type: string
                                            windowsOptions:
                                              type: object
                                              title: WindowsSecurityContextOptions
                                              properties:
                                                gmsaCredentialSpec:
                                                  type: string
                                                gmsaCredentialSpecName:
                                                  type: string
                                                hostProcess:
                                                  type: boolean
                                                runAsUserName:
                                                  type: string
                                        startupProbe:
                                          type: object
                                          title: Probe
                                          properties:
                                            exec:
                                              type: object
                                              title: ExecAction
                                              properties:
                                                command:
                                                  type: array
                                                  items:
                                                    type: string
                                            failureThreshold:
                                              type: integer
                                              format: int32
                                            grpc:
                                              type: object
                                              title: GRPCAction
                                              required:
                                              - port
                                              properties:
                                                mode:
                                                  type: string
                                                port:
                                                  type: integer
                                                  format: int32
                                                service:
                                                  type: string
                                                  default: ""
                                            httpGet:
                                              type: object
                                              title: HTTPGetAction
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                httpHeaders:
                                                  type: array
                                                  items:
                                                    type: object
                                                    title: HTTPHeader
                                                    required:
                                                    - name
                                                    - value
                                                    properties:
                                                      name:
                                                        type: string
                                                      value:
                                                        type: string
                                                path:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  anyOf:
                                                  - type: integer
                                                  - type: string
                                                protocol:
                                                  type: string
                                                scheme:
                                                  type: string
                                            initialDelaySeconds:
                                              type: integer
                                              format: int32
                                            periodSeconds:
                                              type: integer
                                              format: int32
                                            successThreshold:
                                              type: integer
                                              format: int32
                                            tcpSocket:
                                              type: object
                                              title: TCPSocketAction
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  anyOf:
                                                  - type: integer
                                                  - type: string
                                            terminationGracePeriodSeconds:
                                              type: integer
                                              format: int64
                                            timeoutSeconds:
                                              type: integer
                                              format: int32
                                        stdin:
                                          type: boolean
                                        stdinOnce:
                                          type: boolean
                                        terminationMessagePath:
                                          type: string
                                        terminationMessagePolicy:
                                          type: string
                                        tty:
                                          type: boolean
                                        volumeDevices:
                                          type: array
                                          items:
                                            type: object
                                            title: VolumeDevice
                                            required:
                                            - name
                                            - devicePath
                                            properties:
                                              devicePath:
                                                type: string
                                              name:
                                                type: string
                                          x-kubernetes-list-type: map
                                          x-kubernetes-list-map-keys:
                                          - devicePath
                                        volumeMounts:
                                          type: array
                                          items:
                                            type: object
                                            title: VolumeMount
                                            required:
                                            - name
                                            - mountPath
                                            properties:
                                              bindMountOptions:
                                                type: array
                                                items:
                                                  type: string
                                              mountPath:
                                                type: string
                                              mountPropagation:
                                                type: string
                                              name:
                                                type: string
                                              readOnly:
                                                type: boolean
                                              recursiveReadOnly:
                                                type: string
                                              subPath:
                                                type: string
                                              subPathExpr:
                                                type: string
                                          x-kubernetes-list-type: map
                                          x-kubernetes-list-map-keys:
                                          - mountPath
                                        workingDir:
                                          type: string
                                    x-kubernetes-list-type: map
                                    x-kubernetes-list-map-keys:
                                    - name
                                  dnsConfig:
                                    type: object
                                    title: PodDNSConfig
                                    properties:
                                      nameservers:
                                        type: array
                                        items:
                                          type: string
                                      options:
                                        type: array
                                        items:
                                          type: object
                                          title: PodDNSConfigOption
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                      searches:
                                        type: array
                                        items:
                                          type: string
                                  dnsPolicy:
                                    type: string
                                  enableServiceLinks:
                                    type: boolean
                                  ephemeralContainers:
                                    type: array
                                    items:
                                      type: object
                                      title: EphemeralContainer
                                      required:
                                      - name
                                      properties:
                                        args:
                                          type: array
                                          items:
                                            type: string
                                        command:
                                          type: array
                                          items:
                                            type: string
                                        env:
                                          type: array
                                          items:
                                            type: object
                                            title: EnvVar
                                            required:
                                            - name
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                              valueFrom:
                                                type: object
                                                title: EnvVarSource
                                                properties:
                                                  configMapKeyRef:
                                                    type: object
                                                    title: ConfigMapKeySelector
                                                    required:
                                                    - key
                                                    x-kubernetes-map-type: atomic
                                                    properties:
                                                      key:
                                                        type: string
                                                      name:
                                                        type: string
                                                        default: ""
                                                      optional:
                                                        type: boolean
                                                  fieldRef:
                                                    type: object
                                                    title: ObjectFieldSelector
                                                    required:
                                                    - fieldPath
                                                    x-kubernetes-map-type: atomic
                                                    properties:
                                                      apiVersion:
                                                        type: string
                                                      fieldPath:
                                                        type: string
                                                  fileKeyRef:
                                                    type: object
                                                    title: FileKeySelector
                                                    required:
                                                    - volumeName
                                                    - path
                                                    - key
                                                    x-kubernetes-map-type: atomic
                                                    properties:
                                                      key:
                                                        type: string
                                                      optional:
                                                        type: boolean
                                                        default: false
                                                      path:
                                                        type: string
                                                      volumeName:
                                                        type: string
                                                  resourceFieldRef:
                                                    type: object
                                                    title: ResourceFieldSelector
                                                    required:
                                                    - resource
                                                    x-kubernetes-map-type: atomic
                                                    properties:
                                                      containerName:
                                                        type: string
                                                      divisor:
                                                        x-kubernetes-int-or-string: true
                                                        anyOf:
                                                        - type: integer
                                                        - type: string
                                                        pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+))?$"
                                                      resource:
                                                        type: string
                                                  secretKeyRef:
                                                    type: object
                                                    title: SecretKeySelector
                                                    required:
                                                    - key
                                                    x-kubernetes-map-type: atomic
                                                    properties:
                                                      key:
                                                        type: string
                                                      name:
                                                        type: string
                                                        default: ""
                                                      optional:
                                                        type: boolean
                                          x-kubernetes-list-type: map
                                          x-kubernetes-list-map-keys:
                                          - name
                                        envFrom:
                                          type: array
                                          items:
                                            type: object
                                            title: EnvFromSource
                                            properties:
                                              configMapRef:
                                                type: object
                                                title: ConfigMapEnvSource
                                                properties:
                                                  name:
                                                    type: string
                                                    default: ""
                                                  optional:
                                                    type: boolean
                                              prefix:
                                                type: string
                                              secretRef:
                                                type: object
                                                title: SecretEnvSource
                                                properties:
                                                  name:
                                                    type: string
                                                    default: ""
                                                  optional:
                                                    type: boolean
                                        image:
                                          type: string
                                        imagePullPolicy:
                                          type: string
                                        lifecycle:
                                          type: object
                                          title: Lifecycle
                                          properties:
                                            postStart:
                                              type: object
                                              title: LifecycleHandler
                                              properties:
                                                exec:
                                                  type: object
                                                  title: ExecAction
                                                  properties:
                                                    command:
                                                      type: array
                                                      items:
                                                        type: string
                                                httpGet:
                                                  type: object
                                                  title: HTTPGetAction
                                                  required:
                                                  - port
                                                  properties:
                                                    host:
                                                      type: string
                                                    httpHeaders:
                                                      type: array
                                                      items:
                                                        type: object
                                                        title: HTTPHeader
                                                        required:
                                                        - name
                                                        - value
                                                        properties:
                                                          name:
                                                            type: string
                                                          value:
                                                            type: string
                                                    path:
                                                      type: string
                                                    port:
                                                      x-kubernetes-int-or-string: true
                                                      anyOf:
                                                      - type: integer
                                                      - type: string
                                                    protocol:
                                                      type: string
                                                    scheme:
                                                      type: string
                                                sleep:
                                                  type: object
                                                  title: SleepAction
                                                  required:
                                                  - seconds
                                                  properties:
                                                    seconds:
                                                      type: integer
                                                      format: int64
                                                tcpSocket:
                                                  type: object
                                                  title: TCPSocketAction
                                                  required:
                                                  - port
                                                  properties:
                                                    host:
                                                      type: string
                                                    port:
                                                      x-kubernetes-int-or-string: true
                                                      anyOf:
                                                      - type: integer
                                                      - type: string
                                            preStop:
                                              type: object
                                              title: LifecycleHandler
                                              properties:
                                                exec:
                                                  type: object
                                                  title: ExecAction
                                                  properties:
                                                    command:
                                                      type: array
                                                      items:
                                                        type: string
                                                httpGet:
                                                  type: object
                                                  title: HTTPGetAction
                                                  required:
                                                  - port
                                                  properties:
                                                    host:
                                                      type: string
                                                    httpHeaders:
                                                      type: array
                                                      items:
                                                        type: object
                                                        title: HTTPHeader
                                                        required:
                                                        - name
                                                        - value
                                                        properties:
                                                          name:
                                                            type: string
                                                          value:
                                                            type: string
                                                    path:
                                                      type: string
                                                    port:
                                                      x-kubernetes-int-or-string: true
                                                      anyOf:
                                                      - type: integer
                                                      - type: string
                                                    protocol:
                                                      type: string
                                                    scheme:
                                                      type: string
                                                sleep:
                                                  type: object
                                                  title: SleepAction
                                                  required:
                                                  - seconds
                                                  properties:
                                                    seconds:
                                                      type: integer
                                                      format: int64
                                                tcpSocket:
                                                  type: object
                                                  title: TCPSocketAction
                                                  required:
                                                  - port
                                                  properties:
                                                    host:
                                                      type: string
                                                    port:
                                                      x-kubernetes-int-or-string: true
                                                      anyOf:
                                                      - type: integer
                                                      - type: string
                                            stopSignal:
                                              type: string
                                        livenessProbe:
                                          type: object
                                          title: Probe
                                          properties:
                                            exec:
                                              type: object
                                              title: ExecAction
                                              properties:
                                                command:
                                                  type: array
                                                  items:
                                                    type: string
                                            failureThreshold:
                                              type: integer
                                              format: int32
                                            grpc:
                                              type: object
                                              title: GRPCAction
                                              required:
                                              - port
                                              properties:
                                                mode:
                                                  type: string
                                                port:
                                                  type: integer
                                                  format: int32
                                                service:
                                                  type: string
                                                  default: ""
                                            httpGet:
                                              type: object
                                              title: HTTPGetAction
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                httpHeaders:
                                                  type: array
                                                  items:
                                                    type: object
                                                    title: HTTPHeader
                                                    required:
                                                    - name
                                                    - value
                                                    properties:
                                                      name:
                                                        type: string
                                                      value:
                                                        type: string
                                                path:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  anyOf:
                                                  - type: integer
                                                  - type: string
                                                protocol:
                                                  type: string
                                                scheme:
                                                  type: string
                                            initialDelaySeconds:
                                              type: integer
                                              format: int32
                                            periodSeconds:
                                              type: integer
                                              format: int32
                                            successThreshold:
                                              type: integer
                                              format: int32
                                            tcpSocket:
                                              type: object
                                              title: TCPSocketAction
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  anyOf:
                                                  - type: integer
                                                  - type: string
                                            terminationGracePeriodSeconds:
                                              type: integer
                                              format: int64
                                            timeoutSeconds:
                                              type: integer
                                              format: int32
                                        name:
                                          type: string
                                        ports:
                                          type: array
                                          items:
                                            type: object
                                            title: ContainerPort
                                            required:
                                            - containerPort
                                            properties:
                                              containerPort:
                                                type: integer
                                                format: int32
                                              hostIP:
                                                type: string
                                              hostPort:
                                                type: integer
                                                format: int32
                                              name:
                                                type: string
                                              protocol:
                                                type: string
                                                default: TCP
                                          x-kubernetes-list-type: map
                                          x-kubernetes-list-map-keys:
                                          - containerPort
                                          - protocol
                                        readinessProbe:
                                          type: object
                                          title: Probe
                                          properties:
                                            exec:
                                              type: object
                                              title: ExecAction
                                              properties:
                                                command:
                                                  type: array
                                                  items:
                                                    type: string
                                            failureThreshold:
                                              type: integer
                                              format: int32
                                            grpc:
                                              type: object
                                              title: GRPCAction
                                              required:
                                              - port
                                              properties:
                                                mode:
                                                  type: string
                                                port:
                                                  type: integer
                                                  format: int32
                                                service:
                                                  type: string
                                                  default: ""
                                            httpGet:
                                              type: object
                                              title: HTTPGetAction
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                httpHeaders:
                                                  type: array
                                                  items:
                                                    type: object
                                                    title: HTTPHeader
                                                    required:
                                                    - name
                                                    - value
                                                    properties:
                                                      name:
                                                        type: string
                                                      value:
                                                        type: string
                                                path:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  anyOf:
                                                  - type: integer
                                                  - type: string
                                                protocol:
                                                  type: string
                                                scheme:
                                                  type: string
                                            initialDelaySeconds:
                                              type: integer
                                              format: int32
                                            periodSeconds:
                                              type: integer
                                              format: int32
                                            successThreshold:
                                              type: integer
                                              format: int32
                                            tcpSocket:
                                              type: object
                                              title: TCPSocketAction
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  anyOf:
                                                  - type: integer
                                                  - type: string
                                            terminationGracePeriodSeconds:
                                              type: integer
                                              format: int64
                                            timeoutSeconds:
                                              type: integer
                                              format: int32
                                        resizePolicy:
                                          type: array
                                          items:
                                            type: object
                                            title: ContainerResizePolicy
                                            required:
                                            - resourceName
                                            - restartPolicy
                                            properties:
                                              resourceName:
                                                type: string
                                              restartPolicy:
                                                type: string
                                        resources:
                                          type: object
                                          title: ResourceRequirements
                                          properties:
                                            claims:
                                              type: array
                                              items:
                                                type: object
                                                title: ResourceClaim
                                                required:
                                                - name
                                                properties:
                                                  name:
                                                    type: string
                                                  request:
                                                    type: string
                                              x-kubernetes-list-type: map
                                              x-kubernetes-list-map-keys:
                                              - name
                                            limits:
                                              type: object
                                              additionalProperties:
                                                x-kubernetes-int-or-string: true
                                                anyOf:
                                                - type: integer
                                                - type: string
                                                pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+))?$"
                                            requests:
                                              type: object
                                              additionalProperties:
                                                x-kubernetes-int-or-string: true
                                                anyOf:
                                                - type: integer
                                                - type: string
                                                pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+))?$"
                                        restartPolicy:
                                          type: string
                                        restartPolicyRules:
                                          type: array
                                          items:
                                            type: object
                                            title: ContainerRestartRule
                                            required:
                                            - action
                                            properties:
                                              action:
                                                type: string
                                              exitCodes:
                                                type: object
                                                title: ContainerRestartRuleOnExitCodes
                                                required:
                                                - operator
                                                properties:
                                                  operator:
                                                    type: string
                                                  values:
                                                    type: array
                                                    items:
                                                      type: integer
                                                      format: int32
                                                    x-kubernetes-list-type: set
                                        securityContext:
                                          type: object
                                          title: SecurityContext
                                          properties:
                                            allowPrivilegeEscalation:
                                              type: boolean
                                            appArmorProfile:
                                              type: object
                                              title: AppArmorProfile
                                              required:
                                              - type
                                              properties:
                                                localhostProfile:
                                                  type: string
                                                type:
                                                  type: string
                                            capabilities:
                                              type: object
                                              title: Capabilities
                                              properties:
                                                add:
                                                  type: array
                                                  items:
                                                    type: string
                                                drop:
                                                  type: array
                                                  items:
                                                    type: string
                                            privileged:
                                              type: boolean
                                            procMount:
                                              type: string
                                            readOnlyRootFilesystem:
                                              type: boolean
                                            runAsGroup:
                                              type: integer
                                              format: int64
                                            runAsNonRoot:
                                              type: boolean
                                            runAsUser:
                                              type: integer
                                              format: int64
                                            seLinuxOptions:
                                              type: object
                                              title: SELinuxOptions
                                              properties:
                                                level:
                                                  type: string
                                                role:
                                                  type: string
                                                type:
                                                  type: string
                                                user:
                                                  type: string
                                            seccompProfile:
                                              type: object
                                              title: SeccompProfile
                                              required:
                                              - type
                                              properties:
                                                localhostProfile:
                                                  type: string
                                                type:
                                                  type: string
                                            windowsOptions:
                                              type: object
                                              title: WindowsSecurityContextOptions
                                              properties:
                                                gmsaCredentialSpec:
                                                  type: string
                                                gmsaCredentialSpecName:
                                                  type: string
                                                hostProcess:
                                                  type: boolean
                                                runAsUserName:
                                                  type: string
                                        startupProbe:
                                          type: object
                                          title: Probe
                                          properties:
                                            exec:
                                              type: object
                                              title: ExecAction
                                              properties:
                                                command:
                                                  type: array
                                                  items:
                                                    type: string
                                            failureThreshold:
                                              type: integer
                                              format: int32
                                            grpc:
                                              type: object
                                              title: GRPCAction
                                              required:
                                              - port
                                              properties:
                                                mode:
                                                  type: string
                                                port:
                                                  type: integer
                                                  format: int32
                                                service:
                                                  type: string
                                                  default: ""
                                            httpGet:
                                              type: object
                                              title: HTTPGetAction
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                httpHeaders:
                                                  type: array
                                                  items:
                                                    type: object
                                                    title: HTTPHeader
                                                    required:
                                                    - name
                                                    - value
                                                    properties:
                                                      name:
                                                        type: string
                                                      value:
                                                        type: string
                                                path:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  anyOf:
                                                  - type: integer
                                                  - type: string
                                                protocol:
                                                  type: string
                                                scheme:
                                                  type: string
                                            initialDelaySeconds:
                                              type: integer
                                              format: int32
                                            periodSeconds:
                                              type: integer
                                              format: int32
                                            successThreshold:
                                              type: integer
                                              format: int32
                                            tcpSocket:
                                              type: object
                                              title: TCPSocketAction
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  anyOf:
                                                  - type: integer
                                                  - type: string
                                            terminationGracePeriodSeconds:
                                              type: integer
                                              format: int64
                                            timeoutSeconds:
                                              type: integer
                                              format: int32
                                        stdin:
                                          type: boolean
                                        stdinOnce:
                                          type: boolean
                                        targetContainerName:
                                          type: string
                                        terminationMessagePath:
                                          type: string
                                        terminationMessagePolicy:
                                          type: string
                                        tty:
                                          type: boolean
                                        volumeDevices:
                                          type: array
                                          items:
                                            type: object
                                            title: VolumeDevice
                                            required:
                                            - name
                                            - devicePath
                                            properties:
                                              devicePath:
                                                type: string
                                              name:
                                                type: string
                                          x-kubernetes-list-type: map
                                          x-kubernetes-list-map-keys:
                                          - devicePath
                                        volumeMounts:
                                          type: array
                                          items:
                                            type: object
                                            title: VolumeMount
                                            required:
                                            - name
                                            - mountPath
                                            properties:
                                              bindMountOptions:
                                                type: array
                                                items:
                                                  type: string
                                              mountPath:
                                                type: string
                                              mountPropagation:
                                                type: string
                                              name:
                                                type: string
                                              readOnly:
                                                type: boolean
                                              recursiveReadOnly:
                                                type: string
                                              subPath:
                                                type: string
                                              subPathExpr:
                                                type: string
                                          x-kubernetes-list-type: map
                                          x-kubernetes-list-map-keys:
                                          - mountPath
                                        workingDir:
                                          type: string
                                    x-kubernetes-list-type: map
                                    x-kubernetes-list-map-keys:
                                    - name
                                  evictionResponders:
                                    type: array
                                    items:
                                      type: object
                                      title: EvictionResponder
                                      properties:
                                        name:
                                          type: string
                                        priority:
                                          type: integer
                                          format: int32
                                  hostAliases:
                                    type: array
                                    items:
                                      type: object
                                      title: HostAlias
                                      required:
                                      - ip
                                      properties:
                                        hostnames:
                                          type: array
                                          items:
                                            type: string
                                        ip:
                                          type: string
                                    x-kubernetes-list-type: map
                                    x-kubernetes-list-map-keys:
                                    - ip
                                  hostIPC:
                                    type: boolean
                                  hostNetwork:
                                    type: boolean
                                  hostPID:
                                    type: boolean
                                  hostUsers:
                                    type: boolean
                                  hostname:
                                    type: string
                                  hostnameOverride:
                                    type: string
                                  imagePullSecrets:
                                    type: array
                                    items:
                                      type: object
                                      title: LocalObjectReference
                                      x-kubernetes-map-type: atomic
                                      properties:
                                        name:
                                          type: string
                                          default: ""
                                    x-kubernetes-list-type: map
                                    x-kubernetes-list-map-keys:
                                    - name
                                  initContainers:
                                    type: array
                                    items:
                                      type: object
                                      title: Container
                                      required:
                                      - name
                                      properties:
                                        args:
                                          type: array
                                          items:
                                            type: string
                                        command:
                                          type: array
                                          items:
                                            type: string
                                        env:
                                          type: array
                                          items:
                                            type: object
                                            title: EnvVar
                                            required:
                                            - name
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                              valueFrom:
                                                type: object
                                                title: EnvVarSource
                                                properties:
                                                  configMapKeyRef:
                                                    type: object
                                                    title: ConfigMapKeySelector
                                                    required:
                                                    - key
                                                    x-kubernetes-map-type: atomic
                                                    properties:
                                                      key:
                                                        type: string
                                                      name:
                                                        type: string
                                                        default: ""
                                                      optional:
                                                        type: boolean
                                                  fieldRef:
                                                    type: object
                                                    title: ObjectFieldSelector
                                                    required:
                                                    - fieldPath
                                                    x-kubernetes-map-type: atomic
                                                    properties:
                                                      apiVersion:
                                                        type: string
                                                      fieldPath:
                                                        type: string
                                                  fileKeyRef:
                                                    type: object
                                                    title: FileKeySelector
                                                    required:
                                                    - volumeName
                                                    - path
                                                    - key
                                                    x-kubernetes-map-type: atomic
                                                    properties:
                                                      key:
                                                        type: string
                                                      optional:
                                                        type: boolean
                                                        default: false
                                                      path:
                                                        type: string
                                                      volumeName:
                                                        type: string
                                                  resourceFieldRef:
                                                    type: object
                                                    title: ResourceFieldSelector
                                                    required:
                                                    - resource
                                                    x-kubernetes-map-type: atomic
                                                    properties:
                                                      containerName:
                                                        type: string
                                                      divisor:
                                                        x-kubernetes-int-or-string: true
                                                        anyOf:
                                                        - type: integer
                                                        - type: string
                                                        pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+))?$"
                                                      resource:
                                                        type: string
                                                  secretKeyRef:
                                                    type: object
                                                    title: SecretKeySelector
                                                    required:
                                                    - key
                                                    x-kubernetes-map-type: atomic
                                                    properties:
                                                      key:
                                                        type: string
                                                      name:
                                                        type: string
                                                        default: ""
                                                      optional:
                                                        type: boolean
                                          x-kubernetes-list-type: map
                                          x-kubernetes-list-map-keys:
                                          - name
                                        envFrom:
                                          type: array
                                          items:
                                            type: object
                                            title: EnvFromSource
                                            properties:
                                              configMapRef:
                                                type: object
                                                title: ConfigMapEnvSource
                                                properties:
                                                  name:
                                                    type: string
                                                    default: ""
                                                  optional:
                                                    type: boolean
                                              prefix:
                                                type: string
                                              secretRef:
                                                type: object
                                                title: SecretEnvSource
                                                properties:
                                                  name:
                                                    type: string
                                                    default: ""
                                                  optional:
                                                    type: boolean
                                        image:
                                          type: string
                                        imagePullPolicy:
                                          type: string
                                        lifecycle:
                                          type: object
                                          title: Lifecycle
                                          properties:
                                            postStart:
                                              type: object
                                              title: LifecycleHandler
                                              properties:
                                                exec:
                                                  type: object
                                                  title: ExecAction
                                                  properties:
                                                    command:
                                                      type: array
                                                      items:
                                                        type: string
                                                httpGet:
                                                  type: object
                                                  title: HTTPGetAction
                                                  required:
                                                  - port
                                                  properties:
                                                    host:
                                                      type: string
                                                    httpHeaders:
                                                      type: array
                                                      items:
                                                        type: object
                                                        title: HTTPHeader
                                                        required:
                                                        - name
                                                        - value
                                                        properties:
                                                          name:
                                                            type: string
                                                          value:
                                                            type: string
                                                    path:
                                                      type: string
                                                    port:
                                                      x-kubernetes-int-or-string: true
                                                      anyOf:
                                                      - type: integer
                                                      - type: string
                                                    protocol:
                                                      type: string
                                                    scheme:
                                                      type: string
                                                sleep:
                                                  type: object
                                                  title: SleepAction
                                                  required:
                                                  - seconds
                                                  properties:
                                                    seconds:
                                                      type: integer
                                                      format: int64
                                                tcpSocket:
                                                  type: object
                                                  title: TCPSocketAction
                                                  required:
                                                  - port
                                                  properties:
                                                    host:
                                                      type: string
                                                    port:
                                                      x-kubernetes-int-or-string: true
                                                      anyOf:
                                                      - type: integer
                                                      - type: string
                                            preStop:
                                              type: object
                                              title: LifecycleHandler
                                              properties:
                                                exec:
                                                  type: object
                                                  title: ExecAction
                                                  properties:
                                                    command:
                                                      type: array
                                                      items:
                                                        type: string
                                                httpGet:
                                                  type: object
                                                  title: HTTPGetAction
                                                  required:
                                                  - port
                                                  properties:
                                                    host:
                                                      type: string
                                                    httpHeaders:
                                                      type: array
                                                      items:
                                                        type: object
                                                        title: HTTPHeader
                                                        required:
                                                        - name
                                                        - value
                                                        properties:
                                                          name:
                                                            type: string
                                                          value:
                                                            type: string
                                                    path:
                                                      type: string
                                                    port:
                                                      x-kubernetes-int-or-string: true
                                                      anyOf:
                                                      - type: integer
                                                      - type: string
                                                    protocol:
                                                      type: string
                                                    scheme:
                                                      type: string
                                                sleep:
                                                  type: object
                                                  title: SleepAction
                                                  required:
                                                  - seconds
                                                  properties:
                                                    seconds:
                                                      type: integer
                                                      format: int64
                                                tcpSocket:
                                                  type: object
                                                  title: TCPSocketAction
                                                  required:
                                                  - port
                                                  properties:
                                                    host:
                                                      type: string
                                                    port:
                                                      x-kubernetes-int-or-string: true
                                                      anyOf:
                                                      - type: integer
                                                      - type: string
                                            stopSignal:
                                              type: string
                                        livenessProbe:
                                          type: object
                                          title: Probe
                                          properties:
                                            exec:
                                              type: object
                                              title: ExecAction
                                              properties:
                                                command:
                                                  type: array
                                                  items:
                                                    type: string
                                            failureThreshold:
                                              type: integer
                                              format: int32
                                            grpc:
                                              type: object
                                              title: GRPCAction
                                              required:
                                              - port
                                              properties:
                                                mode:
                                                  type: string
                                                port:
                                                  type: integer
                                                  format: int32
                                                service:
                                                  type: string
                                                  default: ""
                                            httpGet:
                                              type: object
                                              title: HTTPGetAction
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                httpHeaders:
                                                  type: array
                                                  items:
                                                    type: object
                                                    title: HTTPHeader
                                                    required:
                                                    - name
                                                    - value
                                                    properties:
                                                      name:
                                                        type: string
                                                      value:
                                                        type: string
                                                path:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  anyOf:
                                                  - type: integer
                                                  - type: string
                                                protocol:
                                                  type: string
                                                scheme:
                                                  type: string
                                            initialDelaySeconds:
                                              type: integer
                                              format: int32
                                            periodSeconds:
                                              type: integer
                                              format: int32
                                            successThreshold:
                                              type: integer
                                              format: int32
                                            tcpSocket:
                                              type: object
                                              title: TCPSocketAction
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  anyOf:
                                                  - type: integer
                                                  - type: string
                                            terminationGracePeriodSeconds:
                                              type: integer
                                              format: int64
                                            timeoutSeconds:
                                              type: integer
                                              format: int32
                                        name:
                                          type: string
                                        ports:
                                          type: array
                                          items:
                                            type: object
                                            title: ContainerPort
                                            required:
                                            - containerPort
                                            properties:
                                              containerPort:
                                                type: integer
                                                format: int32
                                              hostIP:
                                                type: string
                                              hostPort:
                                                type: integer
                                                format: int32
                                              name:
                                                type: string
                                              protocol:
                                                type: string
                                                default: TCP
                                          x-kubernetes-list-type: map
                                          x-kubernetes-list-map-keys:
                                          - containerPort
                                          - protocol
                                        readinessProbe:
                                          type: object
                                          title: Probe
                                          properties:
                                            exec:
                                              type: object
                                              title: ExecAction
                                              properties:
                                                command:
                                                  type: array
                                                  items:
                                                    type: string
                                            failureThreshold:
                                              type: integer
                                              format: int32
                                            grpc:
                                              type: object
                                              title: GRPCAction
                                              required:
                                              - port
                                              properties:
                                                mode:
                                                  type: string
                                                port:
                                                  type: integer
                                                  format: int32
                                                service:
                                                  type: string
                                                  default: ""
                                            httpGet:
                                              type: object
                                              title: HTTPGetAction
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                httpHeaders:
                                                  type: array
                                                  items:
                                                    type: object
                                                    title: HTTPHeader
                                                    required:
                                                    - name
                                                    - value
                                                    properties:
                                                      name:
                                                        type: string
                                                      value:
                                                        type: string
                                                path:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  anyOf:
                                                  - type: integer
                                                  - type: string
                                                protocol:
                                                  type: string
                                                scheme:
                                                  type: string
                                            initialDelaySeconds:
                                              type: integer
                                              format: int32
                                            periodSeconds:
                                              type: integer
                                              format: int32
                                            successThreshold:
                                              type: integer
                                              format: int32
                                            tcpSocket:
                                              type: object
                                              title: TCPSocketAction
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  anyOf:
                                                  - type: integer
                                                  - type: string
                                            terminationGracePeriodSeconds:
                                              type: integer
                                              format: int64
                                            timeoutSeconds:
                                              type: integer
                                              format: int32
                                        resizePolicy:
                                          type: array
                                          items:
                                            type: object
                                            title: ContainerResizePolicy
                                            required:
                                            - resourceName
                                            - restartPolicy
                                            properties:
                                              resourceName:
                                                type: string
                                              restartPolicy:
                                                type: string
                                        resources:
                                          type: object
                                          title: ResourceRequirements
                                          properties:
                                            claims:
                                              type: array
                                              items:
                                                type: object
                                                title: ResourceClaim
                                                required:
                                                - name
                                                properties:
                                                  name:
                                                    type: string
                                                  request:
                                                    type: string
                                              x-kubernetes-list-type: map
                                              x-kubernetes-list-map-keys:
                                              - name
                                            limits:
                                              type: object
                                              additionalProperties:
                                                x-kubernetes-int-or-string: true
                                                anyOf:
                                                - type: integer
                                                - type: string
                                                pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+))?$"
                                            requests:
                                              type: object
                                              additionalProperties:
                                                x-kubernetes-int-or-string: true
                                                anyOf:
                                                - type: integer
                                                - type: string
                                                pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+))?$"
                                        restartPolicy:
                                          type: string
                                        restartPolicyRules:
                                          type: array
                                          items:
                                            type: object
                                            title: ContainerRestartRule
                                            required:
                                            - action
                                            properties:
                                              action:
                                                type: string
                                              exitCodes:
                                                type: object
                                                title: ContainerRestartRuleOnExitCodes
                                                required:
                                                - operator
                                                properties:
                                                  operator:
                                                    type: string
                                                  values:
                                                    type: array
                                                    items:
                                                      type: integer
                                                      format: int32
                                                    x-kubernetes-list-type: set
                                        securityContext:
                                          type: object
                                          title: SecurityContext
                                          properties:
                                            allowPrivilegeEscalation:
                                              type: boolean
                                            appArmorProfile:
                                              type: object
                                              title: AppArmorProfile
                                              required:
                                              - type
                                              properties:
                                                localhostProfile:
                                                  type: string
                                                type:
                                                  type: string
                                            capabilities:
                                              type: object
                                              title: Capabilities
                                              properties:
                                                add:
                                                  type: array
                                                  items:
                                                    type: string
                                                drop:
                                                  type: array
                                                  items:
                                                    type: string
                                            privileged:
                                              type: boolean
                                            procMount:
                                              type: string
                                            readOnlyRootFilesystem:
                                              type: boolean
                                            runAsGroup:
                                              type: integer
                                              format: int64
                                            runAsNonRoot:
                                              type: boolean
                                            runAsUser:
                                              type: integer
                                              format: int64
                                            seLinuxOptions:
                                              type: object
                                              title: SELinuxOptions
                                              properties:
                                                level:
                                                  type: string
                                                role:
                                                  type: string
                                                type:
                                                  type: string
                                                user:
                                                  type: string
                                            seccompProfile:
                                              type: object
                                              title: SeccompProfile
                                              required:
                                              - type
                                              properties:
                                                localhostProfile:
                                                  type: string
                                                type:
                                                  type: string
                                            windowsOptions:
                                              type: object
                                              title: WindowsSecurityContextOptions
                                              properties:
                                                gmsaCredentialSpec:
                                                  type: string
                                                gmsaCredentialSpecName:
                                                  type: string
                                                hostProcess:
                                                  type: boolean
                                                runAsUserName:
                                                  type: string
                                        startupProbe:
                                          type: object
                                          title: Probe
                                          properties:
                                            exec:
                                              type: object
                                              title: ExecAction
                                              properties:
                                                command:
                                                  type: array
                                                  items:
                                                    type: string
                                            failureThreshold:
                                              type: integer
                                              format: int32
                                            grpc:
                                              type: object
                                              title: GRPCAction
                                              required:
                                              - port
                                              properties:
                                                mode:
                                                  type: string
                                                port:
                                                  type: integer
                                                  format: int32
                                                service:
                                                  type: string
                                                  default: ""
                                            httpGet:
                                              type: object
                                              title: HTTPGetAction
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                httpHeaders:
                                                  type: array
                                                  items:
                                                    type: object
                                                    title: HTTPHeader
                                                    required:
                                                    - name
                                                    - value
                                                    properties:
                                                      name:
                                                        type: string
                                                      value:
                                                        type: string
                                                path:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  anyOf:
                                                  - type: integer
                                                  - type: string
                                                protocol:
                                                  type: string
                                                scheme:
                                                  type: string
                                            initialDelaySeconds:
                                              type: integer
                                              format: int32
                                            periodSeconds:
                                              type: integer
                                              format: int32
                                            successThreshold:
                                              type: integer
                                              format: int32
                                            tcpSocket:
                                              type: object
                                              title: TCPSocketAction
                                              required:
                                              - port
                                              properties:
                                                host:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                  anyOf:
                                                  - type: integer
                                                  - type: string
                                            terminationGracePeriodSeconds:
                                              type: integer
                                              format: int64
                                            timeoutSeconds:
                                              type: integer
                                              format: int32
                                        stdin:
                                          type: boolean
                                        stdinOnce:
                                          type: boolean
                                        terminationMessagePath:
                                          type: string
                                        terminationMessagePolicy:
                                          type: string
                                        tty:
                                          type: boolean
                                        volumeDevices:
                                          type: array
                                          items:
                                            type: object
                                            title: VolumeDevice
                                            required:
                                            - name
                                            - devicePath
                                            properties:
                                              devicePath:
                                                type: string
                                              name:
                                                type: string
                                          x-kubernetes-list-type: map
                                          x-kubernetes-list-map-keys:
                                          - devicePath
                                        volumeMounts:
                                          type: array
                                          items:
                                            type: object
                                            title: VolumeMount
                                            required:
                                            - name
                                            - mountPath
                                            properties:
                                              bindMountOptions:
                                                type: array
                                                items:
                                                  type: string
                                              mountPath:
                                                type: string
                                              mountPropagation:
                                                type: string
                                              name:
                                                type: string
                                              readOnly:
                                                type: boolean
                                              recursiveReadOnly:
                                                type: string
                                              subPath:
                                                type: string
                                              subPathExpr:
                                                type: string
                                          x-kubernetes-list-type: map
                                          x-kubernetes-list-map-keys:
                                          - mountPath
                                        workingDir:
                                          type: string
                                    x-kubernetes-list-type: map
                                    x-kubernetes-list-map-keys:
                                    - name
                                  nodeName:
                                    type: string
                                  nodeSelector:
                                    type: object
                                    additionalProperties:
                                      type: string
                                    x-kubernetes-map-type: atomic
                                  os:
                                    type: object
                                    title: PodOS
                                    required:
                                    - name
                                    properties:
                                      name:
                                        type: string
                                  overhead:
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-int-or-string: true
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+))?$"
                                  preemptionPolicy:
                                    type: string
                                  priority:
                                    type: integer
                                    format: int32
                                  priorityClassName:
                                    type: string
                                  readinessGates:
                                    type: array
                                    items:
                                      type: object
                                      title: PodReadinessGate
                                      required:
                                      - conditionType
                                      properties:
                                        conditionType:
                                          type: string
                                  resourceClaims:
                                    type: array
                                    items:
                                      type: object
                                      title: PodResourceClaim
                                      required:
                                      - name
                                      properties:
                                        name:
                                          type: string
                                        resourceClaimName:
                                          type: string
                                        resourceClaimTemplateName:
                                          type: string
                                    x-kubernetes-list-type: map
                                    x-kubernetes-list-map-keys:
                                    - name
                                  resources:
                                    type: object
                                    title: ResourceRequirements
                                    properties:
                                      claims:
                                        type: array
                                        items:
                                          type: object
                                          title: ResourceClaim
                                          required:
                                          - name
                                          properties:
                                            name:
                                              type: string
                                            request:
                                              type: string
                                        x-kubernetes-list-type: map
                                        x-kubernetes-list-map-keys:
                                        - name
                                      limits:
                                        type: object
                                        additionalProperties:
                                          x-kubernetes-int-or-string: true
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+))?$"
                                      requests:
                                        type: object
                                        additionalProperties:
                                          x-kubernetes-int-or-string: true
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+))?$"
                                  restartPolicy:
                                    type: string
                                  runtimeClassName:
                                    type: string
                                  schedulerName:
                                    type: string
                                  schedulingGates:
                                    type: array
                                    items:
                                      type: object
                                      title: PodSchedulingGate
                                      required:
                                      - name
                                      properties:
                                        name:
                                          type: string
                                    x-kubernetes-list-type: map
                                    x-kubernetes-list-map-keys:
                                    - name
                                  schedulingGroup:
                                    type: object
                                    title: PodSchedulingGroup
                                    properties:
                                      podGroupName:
                                        type: string
                                  securityContext:
                                    type: object
                                    title: PodSecurityContext
                                    properties:
                                      appArmorProfile:
                                        type: object
                                        title: AppArmorProfile
                                        required:
                                        - type
                                        properties:
                                          localhostProfile:
                                            type: string
                                          type:
                                            type: string
                                      fsGroup:
                                        type: integer
                                        format: int64
                                      fsGroupChangePolicy:
                                        type: string
                                      runAsGroup:
                                        type: integer
                                        format: int64
                                      runAsNonRoot:
                                        type: boolean
                                      runAsUser:
                                        type: integer
                                        format: int64
                                      seLinuxChangePolicy:
                                        type: string
                                      seLinuxOptions:
                                        type: object
                                        title: SELinuxOptions
                                        properties:
                                          level:
                                            type: string
                                          role:
                                            type: string
                                          type:
                                            type: string
                                          user:
                                            type: string
                                      seccompProfile:
                                        type: object
                                        title: SeccompProfile
                                        required:
                                        - type
                                        properties:
                                          localhostProfile:
                                            type: string
                                          type:
                                            type: string
                                      supplementalGroups:
                                        type: array
                                        items:
                                          type: integer
                                          format: int64
                                      supplementalGroupsPolicy:
                                        type: string
                                      sysctls:
                                        type: array
                                        items:
                                          type: object
                                          title: Sysctl
                                          required:
                                          - name
                                          - value
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                      windowsOptions:
                                        type: object
                                        title: WindowsSecurityContextOptions
                                        properties:
                                          gmsaCredentialSpec:
                                            type: string
                                          gmsaCredentialSpecName:
                                            type: string
                                          hostProcess:
                                            type: boolean
                                          runAsUserName:
                                            type: string
                                  serviceAccount:
                                    type: string
                                  serviceAccountName:
                                    type: string
                                  setHostnameAsFQDN:
                                    type: boolean
                                  shareProcessNamespace:
                                    type: boolean
                                  subdomain:
                                    type: string
                                  terminationGracePeriodSeconds:
                                    type: integer
                                    format: int64
                                  tolerations:
                                    type: array
                                    items:
                                      type: object
                                      title: Toleration
                                      properties:
                                        effect:
                                          type: string
                                        key:
                                          type: string
                                        operator:
                                          type: string
                                        tolerationSeconds:
                                          type: integer
                                          format: int64
                                        value:
                                          type: string
                                  topologySpreadConstraints:
                                    type: array
                                    items:
                                      type: object
                                      title: TopologySpreadConstraint
                                      required:
                                      - maxSkew
                                      - topologyKey
                                      - whenUnsatisfiable
                                      properties:
                                        labelSelector:
                                          type: object
                                          title: LabelSelector
                                          x-kubernetes-map-type: atomic
                                          properties:
                                            matchExpressions:
                                              type: array
                                              items:
                                                type: object
                                                title: LabelSelectorRequirement
                                                required:
                                                - key
                                                - operator
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    type: array
                                                    items:
                                                      type: string
                                            matchLabels:
                                              type: object
                                              additionalProperties:
                                                type: string
                                        matchLabelKeys:
                                          type: array
                                          items:
                                            type: string
                                        maxSkew:
                                          type: integer
                                          format: int32
                                        minDomains:
                                          type: integer
                                          format: int32
                                        nodeAffinityPolicy:
                                          type: string
                                        nodeTaintsPolicy:
                                          type: string
                                        topologyKey:
                                          type: string
                                        whenUnsatisfiable:
                                          type: string
                                    x-kubernetes-list-type: map
                                    x-kubernetes-list-map-keys:
                                    - topologyKey
                                    - whenUnsatisfiable
                                  volumes:
                                    type: array
                                    items:
                                      type: object
                                      title: Volume
                                      required:
                                      - name
                                      properties:
                                        awsElasticBlockStore:
                                          type: object
                                          title: AWSElasticBlockStoreVolumeSource
                                          required:
                                          - volumeID
                                          properties:
                                            fsType:
                                              type: string
                                            partition:
                                              type: integer
                                              format: int32
                                            readOnly:
                                              type: boolean
                                            volumeID:
                                              type: string
                                        azureDisk:
                                          type: object
                                          title: AzureDiskVolumeSource
                                          required:
                                          - diskName
                                          - diskURI
                                          properties:
                                            cachingMode:
                                              type: string
                                              default: ReadWrite
                                            diskName:
                                              type: string
                                            diskURI:
                                              type: string
                                            fsType:
                                              type: string
                                              default: ext4
                                            kind:
                                              type: string
                                              default: Shared
                                            readOnly:
                                              type: boolean
                                              default: false
                                        azureFile:
                                          type: object
                                          title: AzureFileVolumeSource
                                          required:
                                          - secretName
                                          - shareName
                                          properties:
                                            readOnly:
                                              type: boolean
                                            secretName:
                                              type: string
                                            shareName:
                                              type: string
                                        cephfs:
                                          type: object
                                          title: CephFSVolumeSource
                                          required:
                                          - monitors
                                          properties:
                                            monitors:
                                              type: array
                                              items:
                                                type: string
                                            path:
                                              type: string
                                            readOnly:
                                              type: boolean
                                            secretFile:
                                              type: string
                                            secretRef:
                                              type: object
                                              title: LocalObjectReference
                                              x-kubernetes-map-type: atomic
                                              properties:
                                                name:
                                                  type: string
                                                  default: ""
                                            user:
                                              type: string
                                        cinder:
                                          type: object
                                          title: CinderVolumeSource
                                          required:
                                          - volumeID
                                          properties:
                                            fsType:
                                              type: string
                                            readOnly:
                                              type: boolean
                                            secretRef:
                                              type: object
                                              title: LocalObjectReference
                                              x-kubernetes-map-type: atomic
                                              properties:
                                                name:
                                                  type: string
                                                  default: ""
                                            volumeID:
                                              type: string
                                        configMap:
                                          type: object
                                          title: ConfigMapVolumeSource
                                          properties:
                                            defaultMode:
                                              type: integer
                                              format: int32
                                            defaultUser:
                                              type: integer
                                              format: int64
                                            items:
                                              type: array
                                              items:
                                                type: object
                                                title: KeyToPath
                                                required:
                                                - key
                                                - path
                                                properties:
                                                  key:
                                                    type: string
                                                  mode:
                                                    type: integer
                                                    format: int32
                                                  path:
                                                    type: string
                                                  user:
                                                    type: integer
                                                    format: int64
                                            name:
                                              type: string
                                              default: ""
                                            optional:
                                              type: boolean
                                        csi:
                                          type: object
                                          title: CSIVolumeSource
                                          required:
                                          - driver
                                          properties:
                                            driver:
                                              type: string
                                            fsType:
                                              type: string
                                            nodePublishSecretRef:
                                              type: object
                                              title: LocalObjectReference
                                              x-kubernetes-map-type: atomic
                                              properties:
                                                name:
                                                  type: string
                                                  default: ""
                                            readOnly:
                                              type: boolean
                                            volumeAttributes:
                                              type: object
                                              additionalProperties:
                                                type: string
                                        downwardAPI:
                                          type: object
                                          title: DownwardAPIVolumeSource
                                          properties:
                                            defaultMode:
                                              type: integer
                                              format: int32
                                            defaultUser:
                                              type: integer
                                              format: int64
                                            items:
                                              type: array
                                              items:
                                                type: object
                                                title: DownwardAPIVolumeFile
                                                required:
                                                - path
                                                properties:
                                                  fieldRef:
                                                    type: object
                                                    title: ObjectFieldSelector
                                                    required:
                                                    - fieldPath
                                                    x-kubernetes-map-type: atomic
                                                    properties:
                                                      apiVersion:
                                                        type: string
                                                      fieldPath:
                                                        type: string
                                                  mode:
                                                    type: integer
                                                    format: int32
                                                  path:
                                                    type: string
                                                  resourceFieldRef:
                                                    type: object
                                                    title: ResourceFieldSelector
                                                    required:
                                                    - resource
                                                    x-kubernetes-map-type: atomic
                                                    properties:
                                                      containerName:
                                                        type: string
                                                      divisor:
                                                        x-kubernetes-int-or-string: true
                                                        anyOf:
                                                        - type: integer
                                                        - type: string
                                                        pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+))?$"
                                                      resource:
                                                        type: string
                                                  user:
                                                    type: integer
                                                    format: int64
                                        emptyDir:
                                          type: object
                                          title: EmptyDirVolumeSource
                                          properties:
                                            medium:
                                              type: string
                                            mode:
                                              type: integer
                                              format: int32
                                            sizeLimit:
                                              x-kubernetes-int-or-string: true
                                              anyOf:
                                              - type: integer
                                              - type: string
                                              pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+))?$"
                                        ephemeral:
                                          type: object
                                          title: EphemeralVolumeSource
                                          properties:
                                            volumeClaimTemplate:
                                              type: object
                                              title: PersistentVolumeClaimTemplate
                                              required:
                                              - spec
                                              properties:
                                                metadata:
                                                  type: object
                                                  title: ObjectMeta
                                                  properties:
                                                    annotations:
                                                      type: object
                                                      additionalProperties:
                                                        type: string
                                                    labels:
                                                      type: object
                                                      additionalProperties:
                                                        type: string
                                                spec:
                                                  type: object
                                                  title: PersistentVolumeClaimSpec
                                                  properties:
                                                    accessModes:
                                                      type: array
                                                      items:
                                                        type: string
                                                    dataSource:
                                                      type: object
                                                      title: TypedLocalObjectReference
                                                      required:
                                                      - kind
                                                      - name
                                                      x-kubernetes-map-type: atomic
                                                      properties:
                                                        apiGroup:
                                                          type: string
                                                        kind:
                                                          type: string
                                                        name:
                                                          type: string
                                                    dataSourceRef:
                                                      type: object
                                                      title: TypedObjectReference
                                                      required:
                                                      - kind
                                                      - name
                                                      properties:
                                                        apiGroup:
                                                          type: string
                                                        kind:
                                                          type: string
                                                        name:
                                                          type: string
                                                        namespace:
                                                          type: string
                                                    resources:
                                                      type: object
                                                      title: VolumeResourceRequirements
                                                      properties:
                                                        limits:
                                                          type: object
                                                          additionalProperties:
                                                            x-kubernetes-int-or-string: true
                                                            anyOf:
                                                            - type: integer
                                                            - type: string
                                                            pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+))?$"
                                                        requests:
                                                          type: object
                                                          additionalProperties:
                                                            x-kubernetes-int-or-string: true
                                                            anyOf:
                                                            - type: integer
                                                            - type: string
                                                            pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+))?$"
                                                    selector:
                                                      type: object
                                                      title: LabelSelector
                                                      x-kubernetes-map-type: atomic
                                                      properties:
                                                        matchExpressions:
                                                          type: array
                                                          items:
                                                            type: object
                                                            title: LabelSelectorRequirement
                                                            required:
                                                            - key
                                                            - operator
                                                            properties:
                                                              key:
                                                                type: string
                                                              operator:
                                                                type: string
                                                              values:
                                                                type: array
                                                                items:
                                                                  type: string
                                                        matchLabels:
                                                          type: object
                                                          additionalProperties:
                                                            type: string
                                                    storageClassName:
                                                      type: string
                                                    volumeAttributesClassName:
                                                      type: string
                                                    volumeMode:
                                                      type: string
                                                    volumeName:
                                                      type: string
                                        fc:
                                          type: object
                                          title: FCVolumeSource
                                          properties:
                                            fsType:
                                              type: string
                                            lun:
                                              type: integer
                                              format: int32
                                            readOnly:
                                              type: boolean
                                            targetWWNs:
                                              type: array
                                              items:
                                                type: string
                                            wwids:
                                              type: array
                                              items:
                                                type: string
                                        flexVolume:
                                          type: object
                                          title: FlexVolumeSource
                                          required:
                                          - driver
                                          properties:
                                            driver:
                                              type: string
                                            fsType:
                                              type: string
                                            options:
                                              type: object
                                              additionalProperties:
                                                type: string
                                            readOnly:
                                              type: boolean
                                            secretRef:
                                              type: object
                                              title: LocalObjectReference
                                              x-kubernetes-map-type: atomic
                                              properties:
                                                name:
                                                  type: string
                                                  default: ""
                                        flocker:
                                          type: object
                                          title: FlockerVolumeSource
                                          properties:
                                            datasetName:
                                              type: string
                                            datasetUUID:
                                              type: string
                                        gcePersistentDisk:
                                          type: object
                                          title: GCEPersistentDiskVolumeSource
                                          required:
                                          - pdName
                                          properties:
                                            fsType:
                                              type: string
                                            partition:
                                              type: integer
                                              format: int32
                                            pdName:
                                              type: string
                                            readOnly:
                                              type: boolean
                                        gitRepo:
                                          type: object
                                          title: GitRepoVolumeSource
                                          required:
                                          - repository
                                          properties:
                                            directory:
                                              type: string
                                            repository:
                                              type: string
                                            revision:
                                              type: string
                                        glusterfs:
                                          type: object
                                          title: GlusterfsVolumeSource
                                          required:
                                          - endpoints
                                          - path
                                          properties:
                                            endpoints:
                                              type: string
                                            path:
                                              type: string
                                            readOnly:
                                              type: boolean
                                        hostPath:
                                          type: object
                                          title: HostPathVolumeSource
                                          required:
                                          - path
                                          properties:
                                            path:
                                              type: string
                                            type:
                                              type: string
                                        image:
                                          type: object
                                          title: ImageVolumeSource
                                          properties:
                                            pullPolicy:
                                              type: string
                                            reference:
                                              type: string
                                        iscsi:
                                          type: object
                                          title: ISCSIVolumeSource
                                          required:
                                          - targetPortal
                                          - iqn
                                          - lun
                                          properties:
                                            chapAuthDiscovery:
                                              type: boolean
                                            chapAuthSession:
                                              type: boolean
                                            fsType:
                                              type: string
                                            initiatorName:
                                              type: string
                                            iqn:
                                              type: string
                                            iscsiInterface:
                                              type: string
                                              default: default
                                            lun:
                                              type: integer
                                              format: int32
                                            portals:
                                              type: array
                                              items:
                                                type: string
                                            readOnly:
                                              type: boolean
                                            secretRef:
                                              type: object
                                              title: LocalObjectReference
                                              x-kubernetes-map-type: atomic
                                              properties:
                                                name:
                                                  type: string
                                                  default: ""
                                            targetPortal:
                                              type: string
                                        name:
                                          type: string
                                        nfs:
                                          type: object
                                          title: NFSVolumeSource
                                          required:
                                          - server
                                          - path
                                          properties:
                                            path:
                                              type: string
                                            readOnly:
                                              type: boolean
                                            server:
                                              type: string
                                        persistentVolumeClaim:
                                          type: object
                                          title: PersistentVolumeClaimVolumeSource
                                          required:
                                          - claimName
                                          properties:
                                            claimName:
                                              type: string
                                            readOnly:
                                              type: boolean
                                        photonPersistentDisk:
                                          type: object
                                          title: PhotonPersistentDiskVolumeSource
                                          required:
                                          - pdID
                                          properties:
                                            fsType:
                                              type: string
                                            pdID:
                                              type: string
                                        portworxVolume:
                                          type: object
                                          title: PortworxVolumeSource
                                          required:
                                          - volumeID
                                          properties:
                                            fsType:
                                              type: string
                                            readOnly:
                                              type: boolean
                                            volumeID:
                                              type: string
                                        projected:
                                          type: object
                                          title: ProjectedVolumeSource
                                          properties:
                                            defaultMode:
                                              type: integer
                                              format: int32
                                            defaultUser:
                                              type: integer
                                              format: int64
                                            sources:
                                              type: array
                                              items:
                                                type: object
                                                title: VolumeProjection
                                                properties:
                                                  clusterTrustBundle:
                                                    type: object
                                                    title: ClusterTrustBundleProjection
                                                    required:
                                                    - path
                                                    properties:
                                                      labelSelector:
                                                        type: object
                                                        title: LabelSelector
                                                        x-kubernetes-map-type: atomic
                                                        properties:
                                                          matchExpressions:
                                                            type: array
                                                            items:
                                                              type: object
                                                              title: LabelSelectorRequirement
                                                              required:
                                                              - key
                                                              - operator
                                                              properties:
                                                                key:
                                                                  type: string
                                                                operator:
                                                                  type: string
                                                                values:
                                                                  type: array
                                                                  items:
                                                                    type: string
                                                          matchLabels:
                                                            type: object
                                                            additionalProperties:
                                                              type: string
                                                      name:
                                                        type: string
                                                      optional:
                                                        type: boolean
                                                      path:
                                                        type: string
                                                      signerName:
                                                        type: string
                                                      user:
                                                        type: integer
                                                        format: int64
                                                  configMap:
                                                    type: object
                                                    title: ConfigMapProjection
                                                    properties:
                                                      items:
                                                        type: array
                                                        items:
                                                          type: object
                                                          title: KeyToPath
                                                          required:
                                                          - key
                                                          - path
                                                          properties:
                                                            key:
                                                              type: string
                                                            mode:
                                                              type: integer
                                                              format: int32
                                                            path:
                                                              type: string
                                                            user:
                                                              type: integer
                                                              format: int64
                                                      name:
                                                        type: string
                                                        default: ""
                                                      optional:
                                                        type: boolean
                                                  downwardAPI:
                                                    type: object
                                                    title: DownwardAPIProjection
                                                    properties:
                                                      items:
                                                        type: array
                                                        items:
                                                          type: object
                                                          title: DownwardAPIVolumeFile
                                                          required:
                                                          - path
                                                          properties:
                                                            fieldRef:
                                                              type: object
                                                              title: ObjectFieldSelector
                                                              required:
                                                              - fieldPath
                                                              x-kubernetes-map-type: atomic
                                                              properties:
                                                                apiVersion:
                                                                  type: string
                                                                fieldPath:
                                                                  type: string
                                                            mode:
                                                              type: integer
                                                              format: int32
                                                            path:
                                                              type: string
                                                            resourceFieldRef:
                                                              type: object
                                                              title: ResourceFieldSelector
                                                              required:
                                                              - resource
                                                              x-kubernetes-map-type: atomic
                                                              properties:
                                                                containerName:
                                                                  type: string
                                                                divisor:
                                                                  x-kubernetes-int-or-string: true
                                                                  anyOf:
                                                                  - type: integer
                                                                  - type: string
                                                                  pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+))?$"
                                                                resource:
                                                                  type: string
                                                            user:
                                                              type: integer
                                                              format: int64
                                                  podCertificate:
                                                    type: object
                                                    title: PodCertificateProjection
                                                    required:
                                                    - signerName
                                                    - keyType
                                                    properties:
                                                      certificateChainPath:
                                                        type: string
                                                      credentialBundlePath:
                                                        type: string
                                                      keyPath:
                                                        type: string
                                                      keyType:
                                                        type: string
                                                      maxExpirationSeconds:
                                                        type: integer
                                                        format: int32
                                                      signerName:
                                                        type: string
                                                      user:
                                                        type: integer
                                                        format: int64
                                                      userAnnotations:
                                                        type: object
                                                        additionalProperties:
                                                          type: string
                                                  secret:
                                                    type: object
                                                    title: SecretProjection
                                                    properties:
                                                      items:
                                                        type: array
                                                        items:
                                                          type: object
                                                          title: KeyToPath
                                                          required:
                                                          - key
                                                          - path
                                                          properties:
                                                            key:
                                                              type: string
                                                            mode:
                                                              type: integer
                                                              format: int32
                                                            path:
                                                              type: string
                                                            user:
                                                              type: integer
                                                              format: int64
                                                      name:
                                                        type: string
                                                        default: ""
                                                      optional:
                                                        type: boolean
                                                  serviceAccountToken:
                                                    type: object
                                                    title: ServiceAccountTokenProjection
                                                    required:
                                                    - path
                                                    properties:
                                                      audience:
                                                        type: string
                                                      expirationSeconds:
                                                        type: integer
                                                        format: int64
                                                      path:
                                                        type: string
                                                      user:
                                                        type: integer
                                                        format: int64
                                        quobyte:
                                          type: object
                                          title: QuobyteVolumeSource
                                          required:
                                          - registry
                                          - volume
                                          properties:
                                            group:
                                              type: string
                                            readOnly:
                                              type: boolean
                                            registry:
                                              type: string
                                            tenant:
                                              type: string
                                            user:
                                              type: string
                                            volume:
                                              type: string
                                        rbd:
                                          type: object
                                          title: RBDVolumeSource
                                          required:
                                          - monitors
                                          - image
                                          properties:
                                            fsType:
                                              type: string
                                            image:
                                              type: string
                                            keyring:
                                              type: string
                                              default: /etc/ceph/keyring
                                            monitors:
                                              type: array
                                              items:
                                                type: string
                                            pool:
                                              type: string
                                              default: rbd
                                            readOnly:
                                              type: boolean
                                            secretRef:
                                              type: object
                                              title: LocalObjectReference
                                              x-kubernetes-map-type: atomic
                                              properties:
                                                name:
                                                  type: string
                                                  default: ""
                                            user:
                                              type: string
                                              default: admin
                                        scaleIO:
                                          type: object
                                          title: ScaleIOVolumeSource
                                          required:
                                          - gateway
                                          - system
                                          - secretRef
                                          properties:
                                            fsType:
                                              type: string
                                              default: xfs
                                            gateway:
                                              type: string
                                            protectionDomain:
                                              type: string
                                            readOnly:
                                              type: boolean
                                            secretRef:
                                              type: object
                                              title: LocalObjectReference
                                              x-kubernetes-map-type: atomic
                                              properties:
                                                name:
                                                  type: string
                                                  default: ""
                                            sslEnabled:
                                              type: boolean
                                            storageMode:
                                              type: string
                                              default: ThinProvisioned
                                            storagePool:
                                              type: string
                                            system:
                                              type: string
                                            volumeName:
                                              type: string
                                        secret:
                                          type: object
                                          title: SecretVolumeSource
                                          properties:
                                            defaultMode:
                                              type: integer
                                              format: int32
                                            defaultUser:
                                              type: integer
                                              format: int64
                                            items:
                                              type: array
                                              items:
                                                type: object
                                                title: KeyToPath
                                                required:
                                                - key
                                                - path
                                                properties:
                                                  key:
                                                    type: string
                                                  mode:
                                                    type: integer
                                                    format: int32
                                                  path:
                                                    type: string
                                                  user:
                                                    type: integer
                                                    format: int64
                                            optional:
                                              type: boolean
                                            secretName:
                                              type: string
                                        storageos:
                                          type: object
                                          title: StorageOSVolumeSource
                                          properties:
                                            fsType:
                                              type: string
                                            readOnly:
                                              type: boolean
                                            secretRef:
                                              type: object
                                              title: LocalObjectReference
                                              x-kubernetes-map-type: atomic
                                              properties:
                                                name:
                                                  type: string
                                                  default: ""
                                            volumeName:
                                              type: string
                                            volumeNamespace:
                                              type: string
                                        vsphereVolume:
                                          type: object
                                          title: VsphereVirtualDiskVolumeSource
                                          required:
                                          - volumePath
                                          properties:
                                            fsType:
                                              type: string
                                            storagePolicyID:
                                              type: string
                                            storagePolicyName:
                                              type: string
                                            volumePath:
                                              type: string
                                    x-kubernetes-list-type: map
                                    x-kubernetes-list-map-keys:
                                    - name
                          volumeClaimTemplates:
                            description: "Replaces all claim templates, so it must include one named `persistence`. After creation the sizes can grow. A smaller size or another storage class needs `persistence.replaceVolumes`, and nothing else can change."
                            type: array
                            items:
                              type: object
                              properties:
                                apiVersion:
                                  description: "`v1`, if given."
                                  type: string
                                kind:
                                  description: "`PersistentVolumeClaim`, if given."
                                  type: string
                                metadata:
                                  description: Metadata for the claims.
                                  type: object
                                  properties:
                                    name:
                                      description: Names a claim template. It has no effect on pods.
                                      type: string
                                    namespace:
                                      description: "Has no effect: pods and claims are in the cluster's namespace."
                                      type: string
                                    labels:
                                      description: Labels for each object made from the template.
                                      type: object
                                      additionalProperties:
                                        type: string
                                    annotations:
                                      description: Annotations for each object made from the template.
                                      type: object
                                      additionalProperties:
                                        type: string
                                spec:
                                  description: The volume that each pod asks for.
                                  type: object
                                  title: PersistentVolumeClaimSpec
                                  properties:
                                    accessModes:
                                      type: array
                                      items:
                                        type: string
                                    dataSource:
                                      type: object
                                      title: TypedLocalObjectReference
                                      required:
                                      - kind
                                      - name
                                      x-kubernetes-map-type: atomic
                                      properties:
                                        apiGroup:
                                          type: string
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                    dataSourceRef:
                                      type: object
                                      title: TypedObjectReference
                                      required:
                                      - kind
                                      - name
                                      properties:
                                        apiGroup:
                                          type: string
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                        namespace:
                                          type: string
                                    resources:
                                      type: object
                                      title: VolumeResourceRequirements
                                      properties:
                                        limits:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+))?$"
                                        requests:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+))?$"
                                    selector:
                                      type: object
                                      title: LabelSelector
                                      x-kubernetes-map-type: atomic
                                      properties:
                                        matchExpressions:
                                          type: array
                                          items:
                                            type: object
                                            title: LabelSelectorRequirement
                                            required:
                                            - key
                                            - operator
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                type: array
                                                items:
                                                  type: string
                                        matchLabels:
                                          type: object
                                          additionalProperties:
                                            type: string
                                    storageClassName:
                                      type: string
                                    volumeAttributesClassName:
                                      type: string
                                    volumeMode:
                                      type: string
                                    volumeName:
                                      type: string
                          serviceName:
                            description: "Replaces the name of the governing Service, without renaming the headless Service. It cannot change after creation."
                            type: string
                          podManagementPolicy:
                            description: '`Parallel` (when absent) or `OrderedReady`. It cannot change after creation.'
                            type: string
                          updateStrategy:
                            description: "Hands the replacing of pods to Kubernetes, under this strategy. When absent, the strategy is `OnDelete` and the operator replaces the pods itself."
                            type: object
                            title: StatefulSetUpdateStrategy
                            properties:
                              rollingUpdate:
                                type: object
                                title: RollingUpdateStatefulSetStrategy
                                properties:
                                  maxUnavailable:
                                    x-kubernetes-int-or-string: true
                                    anyOf:
                                    - type: integer
                                    - type: string
                                  partition:
                                    type: integer
                                    format: int32
                              type:
                                type: string
                          minReadySeconds:
                            description: How long a pod must be ready before it counts as available.
                            type: integer
                            format: int32
                          persistentVolumeClaimRetentionPolicy:
                            description: "What becomes of the claims. When absent, they are deleted with the cluster and kept when it is scaled."
                            type: object
                            title: StatefulSetPersistentVolumeClaimRetentionPolicy
                            properties:
                              whenDeleted:
                                type: string
                              whenScaled:
                                type: string
                  service:
                    description: Changes to the client Service.
                    type: object
                    properties:
                      metadata:
                        description: Metadata for the Service.
                        type: object
                        properties:
                          labels:
                            description: Merged by key over the generated labels.
                            type: object
                            additionalProperties:
                              type: string
                          annotations:
                            description: Merged by key over the generated annotations.
                            type: object
                            additionalProperties:
                              type: string
                      spec:
                        description: Merged over the generated spec. Ports are matched by `port`.
                        type: object
                        title: ServiceSpec
                        properties:
                          allocateLoadBalancerNodePorts:
                            type: boolean
                          clusterIP:
                            type: string
                          clusterIPs:
                            type: array
                            items:
                              type: string
                          externalIPs:
                            type: array
                            items:
                              type: string
                          externalName:
                            type: string
                          externalTrafficPolicy:
                            type: string
                          healthCheckNodePort:
                            type: integer
                            format: int32
                          internalTrafficPolicy:
                            type: string
                          ipFamilies:
                            type: array
                            items:
                              type: string
                          ipFamilyPolicy:
                            type: string
                          loadBalancerClass:
                            type: string
                          loadBalancerIP:
                            type: string
                          loadBalancerSourceRanges:
                            type: array
                            items:
                              type: string
                          ports:
                            type: array
                            items:
                              type: object
                              title: ServicePort
                              required:
                              - port
                              properties:
                                appProtocol:
                                  type: string
                                name:
                                  type: string
                                nodePort:
                                  type: integer
                                  format: int32
                                port:
                                  type: integer
                                  format: int32
                                protocol:
                                  type: string
                                  default: TCP
                                targetPort:
                                  x-kubernetes-int-or-string: true
                                  anyOf:
                                  - type: integer
                                  - type: string
                            x-kubernetes-list-type: map
                            x-kubernetes-list-map-keys:
                            - port
                            - protocol
                          publishNotReadyAddresses:
                            type: boolean
                          selector:
                            type: object
                            additionalProperties:
                              type: string
                            x-kubernetes-map-type: atomic
                          sessionAffinity:
                            type: string
                          sessionAffinityConfig:
                            type: object
                            title: SessionAffinityConfig
                            properties:
                              clientIP:
                                type: object
                                title: ClientIPConfig
                                properties:
                                  timeoutSeconds:
                                    type: integer
                                    format: int32
                          trafficDistribution:
                            type: string
                          type:
                            type: string
              skipPostDeploySteps:
                description: Do not rebalance queue leaders after a rolling restart.
                type: boolean
              autoEnableAllFeatureFlags:
                description: "Enable every stable feature flag as soon as all nodes have it, as after an upgrade. A feature flag cannot be disabled again."
                type: boolean
              terminationGracePeriodSeconds:
                description: How long a stopping pod may wait for its queues to be safe on other nodes before it is killed.
                type: integer
                format: int64
                minimum: 0
                default: 604800
              delayStartSeconds:
                description: "How long a new pod waits before it starts RabbitMQ, so that its DNS name has time to resolve for its peers."
                type: integer
                format: int32
                minimum: 0
                default: 30
              secretBackend:
                description: "Takes the default user, and optionally certificates, from somewhere other than the generated Secret."
                type: object
                properties:
                  vault:
                    description: "Reads secrets from HashiCorp Vault, whose agent injector must be installed."
                    type: object
                    properties:
                      role:
                        description: The Vault role that the pods log in with.
                        type: string
                      annotations:
                        description: Annotations for the pods that tune the Vault agent. They win over those that the operator sets.
                        type: object
                        additionalProperties:
                          type: string
                      defaultUserPath:
                        description: The path of a KV version 2 secret with the default user's `username` and `password`. No default-user Secret is then generated.
                        type: string
                      defaultUserUpdaterImage:
                        description: "The image of the sidecar that passes a changed password on to RabbitMQ. When absent, the operator's default; when empty, there is no sidecar."
                        type: string
                      tls:
                        description: Has Vault's PKI engine issue each node's certificate.
                        type: object
                        properties:
                          pkiIssuerPath:
                            description: "The path that issues certificates, such as `pki/issue/rabbitmq`. Setting it turns TLS on."
                            type: string
                          pkiRootPath:
                            description: "The path of the CA certificate to trust; when absent, the issuing CA is trusted."
                            type: string
                          commonName:
                            description: "The certificate's common name; when absent, `NAME.NAMESPACE.svc`."
                            type: string
                          altNames:
                            description: "DNS names for the certificate besides those of the nodes, separated by commas."
                            type: string
                          ipSans:
                            description: "IP addresses for the certificate, separated by commas."
                            type: string
                  externalSecret:
                    description: "Takes the default user from a Secret in this namespace with the keys `default_user.conf`, `username` and `password`. No default-user Secret is then generated."
                    type: object
                    title: LocalObjectReference
                    x-kubernetes-map-type: atomic
                    properties:
                      name:
                        type: string
                        default: ""
              rollout:
                description: How the operator restarts pods.
                type: object
                properties:
                  paused:
                    description: "Holds restarts: the operator replaces no pod, and shows `RestartPending`. All else is still applied, and a pod that something else replaces gets the new template."
                    type: boolean
              scaling:
                description: What the operator does when nodes are added.
                type: object
                properties:
                  growQueues:
                    description: "Whether a scale up gives the new nodes members of the quorum queues and streams that have fewer than their stated group size, or else three."
                    type: boolean
                    default: true
              disruptionBudget:
                description: The PodDisruptionBudget that the operator makes.
                type: object
                properties:
                  enabled:
                    description: Whether a cluster of several nodes gets a PodDisruptionBudget that lets one pod be evicted at a time. It gets none anyway if another budget covers its pods.
                    type: boolean
                    default: true
              restore:
                description: Fills a new cluster from a backup before it serves a client. It does nothing once the cluster exists.
                type: object
                properties:
                  repository:
                    description: The repository that holds the backup. It is only read.
                    type: object
                    properties:
                      secretName:
                        description: "A Secret with restic's own variables: `RESTIC_REPOSITORY`, `RESTIC_PASSWORD` and the store's keys. Its keys are also files in `/secret`, for a variable that takes a path."
                        type: string
                        maxLength: 253
                      claimName:
                        description: "A PersistentVolumeClaim that holds the repository, in place of `RESTIC_REPOSITORY`. With no `secretName`, the repository has no password."
                        type: string
                        maxLength: 253
                    x-kubernetes-validations:
                    - rule: (has(self.secretName) && self.secretName != '') || (has(self.claimName) && self.claimName != '')
                      message: "give secretName, claimName or both"
                  backup:
                    description: "`latest`, or the `status.id` of a RabbitmqBackup."
                    type: string
                    maxLength: 100
                    default: latest
                  contents:
                    description: "When absent, all that the backup holds is restored. `Definitions` leaves its messages out, which lets it go into any cluster. With `Everything`, `latest` is the latest backup that has messages."
                    type: string
                    enum:
                    - Definitions
                    - Everything
                required:
                - repository
              deletionProtection:
                description: "While this is true, the API server refuses to delete the cluster, its claims or its namespace, and the operator deletes only those of its queues that are empty."
                type: boolean
              tenants:
                description: "Namespaces that may declare topology in this cluster, each confined to its own virtual hosts and users."
                type: array
                items:
                  type: object
                  properties:
                    namespace:
                      description: "The namespace whose topology resources may use the cluster, within these rules."
                      type: string
                      maxLength: 63
                      pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"
                    vhosts:
                      description: "The virtual hosts that it may use. A name that ends in `*` stands for all that begin so, except those that another tenant lists more exactly."
                      type: array
                      items:
                        type: string
                        maxLength: 255
                        pattern: "^([^*]+\\*?|\\*)$"
                      maxItems: 100
                    userTags:
                      description: "The tags that its users may have; when absent, none. Every tag but `management` reaches past the tenant's virtual hosts."
                      type: array
                      items:
                        type: string
                        maxLength: 255
                      maxItems: 20
                    limits:
                      description: Limits that the tenant cannot lift.
                      type: object
                      properties:
                        queues:
                          description: The most queues in each of its virtual hosts.
                          type: integer
                          format: int32
                          minimum: 0
                        connections:
                          description: The most connections to each of its virtual hosts.
                          type: integer
                          format: int32
                          minimum: 0
                        users:
                          description: The most users. The two of a rotation count as one.
                          type: integer
                          format: int32
                          minimum: 0
                        vhosts:
                          description: "The most virtual hosts that it may have through a `*`. When absent, 10 if its queues or connections are limited, and otherwise any number."
                          type: integer
                          format: int32
                          minimum: 0
                  required:
                  - namespace
                  - vhosts
                maxItems: 1000
              networkPolicy:
                description: The NetworkPolicy that the operator makes on request.
                type: object
                properties:
                  enabled:
                    description: Whether the cluster gets a NetworkPolicy. Only its own pods and Jobs can then reach the clustering ports.
                    type: boolean
                  clients:
                    description: "Who may reach the other ports besides the operator, as in a NetworkPolicy's `from`. When absent, anybody."
                    type: array
                    items:
                      type: object
                      properties:
                        namespaceSelector:
                          description: "Namespaces. When absent, the cluster's own."
                          type: object
                          title: LabelSelector
                          x-kubernetes-map-type: atomic
                          properties:
                            matchExpressions:
                              type: array
                              items:
                                type: object
                                title: LabelSelectorRequirement
                                required:
                                - key
                                - operator
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    type: string
                                  values:
                                    type: array
                                    items:
                                      type: string
                            matchLabels:
                              type: object
                              additionalProperties:
                                type: string
                        podSelector:
                          description: "Pods in those namespaces. When absent, all."
                          type: object
                          title: LabelSelector
                          x-kubernetes-map-type: atomic
                          properties:
                            matchExpressions:
                              type: array
                              items:
                                type: object
                                title: LabelSelectorRequirement
                                required:
                                - key
                                - operator
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    type: string
                                  values:
                                    type: array
                                    items:
                                      type: string
                            matchLabels:
                              type: object
                              additionalProperties:
                                type: string
                        ipBlock:
                          description: "Addresses, in place of the selectors."
                          type: object
                          properties:
                            cidr:
                              description: "A range, such as `192.0.2.0/24`."
                              type: string
                            except:
                              description: Ranges within it that are left out.
                              type: array
                              items:
                                type: string
                          required:
                          - cidr
                    maxItems: 100
            default: {}
          status:
            type: object
            description: What the operator last observed.
            properties:
              conditions:
                description: "`AllReplicasReady`, `ClusterAvailable`, `NoWarnings`, `ReconcileSuccess`, `Ready`, `Reconciling`, `Stalled`, `RestartPending`, `TemplateCurrent` and `BrokersHealthy`."
                type: array
                items:
                  type: object
                  properties:
                    type:
                      description: The aspect that this condition reports on.
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    reason:
                      description: "The cause, as a fixed word for programs to match."
                      type: string
                    message:
                      description: "The cause, for people."
                      type: string
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                      format: date-time
                    observedGeneration:
                      description: The `metadata.generation` that this condition describes.
                      type: integer
                      format: int64
                  required:
                  - type
                  - status
              observedGeneration:
                description: The `metadata.generation` that this status describes.
                type: integer
                format: int64
              replicas:
                description: The number of pods that the StatefulSet asks for.
                type: integer
                format: int32
              readyReplicas:
                description: The number of pods that are ready.
                type: integer
                format: int32
              selector:
                description: "The label selector of the pods, for the `scale` subresource."
                type: string
              refusals:
                description: The fields of the spec that are not applied. Each stays at its last good value until it is corrected.
                type: array
                items:
                  type: object
                  properties:
                    field:
                      description: "The path of the field, such as `spec.persistence.storage`."
                      type: string
                    reason:
                      description: "The cause, as a fixed word for programs to match."
                      type: string
                    message:
                      description: "What is wrong with the value, and what to do about it."
                      type: string
                  required:
                  - field
                  - reason
                  - message
              defaultUser:
                description: Where to find the default user's credentials and the Service to use them on.
                type: object
                properties:
                  secretReference:
                    description: The Secret with the credentials. Absent when they come from Vault.
                    type: object
                    properties:
                      name:
                        description: The Secret's name.
                        type: string
                      namespace:
                        description: The Secret's namespace.
                        type: string
                      keys:
                        description: The keys of the Secret that hold the `username` and the `password`.
                        type: object
                        additionalProperties:
                          type: string
                    required:
                    - name
                    - namespace
                    - keys
                  serviceReference:
                    description: The client Service.
                    type: object
                    properties:
                      name:
                        description: The Service's name.
                        type: string
                      namespace:
                        description: The Service's namespace.
                        type: string
                    required:
                    - name
                    - namespace
              binding:
                description: The Secret that a Service Binding projects into applications. Absent when the default user comes from Vault.
                type: object
                title: LocalObjectReference
                x-kubernetes-map-type: atomic
                properties:
                  name:
                    type: string
                    default: ""
              quorumStatus:
                description: "Whether a node can stop without a quorum queue losing its majority: `ok`, `quorum-critical` with the pods that cannot, or `unavailable`."
                type: string
              deprecatedFeaturesUsed:
                description: The deprecated RabbitMQ features that are in use.
                type: array
                items:
                  type: string
              version:
                description: "The RabbitMQ version of the nodes; during an upgrade, both, separated by a comma."
                type: string
              restore:
                description: How far `spec.restore` has got.
                type: object
                properties:
                  phase:
                    description: '`Fetching` comes before any broker starts. During `Importing` the brokers run with no client Service.'
                    type: string
                    enum:
                    - Fetching
                    - Importing
                    - Done
                  backup:
                    description: "The ID of the backup, once it is chosen."
                    type: string
                  contents:
                    description: What is restored of that backup.
                    type: string
                    enum:
                    - Definitions
                    - Everything
                required:
                - phase
              volumeMove:
                description: Present while volumes are being moved. The `Ready` condition says what is happening.
                type: object
                properties:
                  remaining:
                    description: "The pods whose volumes have yet to be moved, or whose move has not ended."
                    type: array
                    items:
                      type: string
              operations:
                description: "The operations that are under way and the last few that have ended, oldest first."
                type: array
                items:
                  type: object
                  properties:
                    type:
                      description: "What it is, such as `RollingRestart` or `ScaleDown`."
                      type: string
                    message:
                      description: What the status said of it when it began.
                      type: string
                    startedAt:
                      description: When it began.
                      type: string
                    endedAt:
                      description: When the cluster had nothing left to wait for. Absent while it is under way.
                      type: string
                  required:
                  - type
                  - message
                  - startedAt
            required:
            - conditions
