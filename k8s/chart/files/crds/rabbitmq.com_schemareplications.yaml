# Written by scripts/generate from the records in dev.warrener.api.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: schemareplications.rabbitmq.com
spec:
  group: rabbitmq.com
  scope: Namespaced
  names:
    kind: SchemaReplication
    listKind: SchemaReplicationList
    plural: schemareplications
    singular: schemareplication
    categories:
    - rabbitmq
  versions:
  - name: v1beta1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Ready
      type: string
      jsonPath: ".status.conditions[?(@.type == 'Ready')].status"
    - name: Cluster
      type: string
      jsonPath: .spec.rabbitmqClusterReference.name
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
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
            description: The upstream that definitions are replicated from. Only the commercial broker acts on it.
            properties:
              upstreamSecret:
                description: "A Secret with the upstream's `username` and `password`, and optionally `endpoints`."
                type: object
                properties:
                  name:
                    description: Its name.
                    type: string
                    default: ""
              endpoints:
                description: "The upstream's `host:port` pairs, separated by commas. They win over the Secret's."
                type: string
              secretBackend:
                description: Another source of the credentials. It wins over `upstreamSecret`.
                type: object
                properties:
                  vault:
                    description: Reads the credentials from Vault.
                    type: object
                    properties:
                      secretPath:
                        description: The path of a KV version 2 secret with a `username` and a `password`. The administrator must allow it.
                        type: string
              deletionPolicy:
                description: "Whether the setting is deleted with this resource, or stays in the broker."
                type: string
                enum:
                - delete
                - retain
                default: delete
              rabbitmqClusterReference:
                description: The broker to declare this in. It cannot be changed once it is in the broker.
                type: object
                properties:
                  name:
                    description: The name of a RabbitmqCluster.
                    type: string
                  namespace:
                    description: "The namespace of the cluster or the Secret; when absent, this resource's. One in another namespace must list this one in its annotation `rabbitmq.com/topology-allowed-namespaces`."
                    type: string
                  connectionSecret:
                    description: "For any other broker: a Secret with the management API's `uri`, a `username` and a `password`, and optionally `ca.crt`, `tls.crt` and `tls.key`."
                    type: object
                    properties:
                      name:
                        description: Its name.
                        type: string
                        default: ""
                x-kubernetes-validations:
                - rule: (has(self.name) && self.name != '') != (has(self.connectionSecret) && self.connectionSecret.name != '')
                  message: give exactly one of name and connectionSecret
            required:
            - rabbitmqClusterReference
            x-kubernetes-validations:
            - rule: '!has(self.secretBackend) || !has(self.secretBackend.vault) || (has(self.secretBackend.vault.secretPath) && has(self.endpoints))'
              message: secretBackend.vault needs secretPath and endpoints
          status:
            type: object
            description: What the operator last observed.
            properties:
              conditions:
                description: "`Ready`, and while that is false, `Reconciling` or `Stalled` with the cause. A Shovel or Federation also has `LinkRunning`."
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
              claims:
                description: "The operator's record of what this resource holds, and since when."
                type: object
                properties:
                  uid:
                    description: The `metadata.uid` that this was written for. A copy on another resource counts for nothing.
                    type: string
                  objects:
                    description: The objects that the resource holds.
                    type: array
                    items:
                      type: object
                      properties:
                        nameHash:
                          description: A hash of the object's names.
                          type: string
                        since:
                          description: When the resource first held the object. The oldest claim decides.
                          type: string
                          format: date-time
                        brokerHash:
                          description: "A hash of the broker's address, once the resource's own login has read the object there."
                          type: string
                        suspended:
                          description: True from when the resource loses its access until it proves it again. Such a claim decides nothing.
                          type: boolean
        x-kubernetes-validations:
        - rule: "!has(oldSelf.status) || !has(self.spec) || !has(oldSelf.spec) || (has(self.spec.rabbitmqClusterReference) ? (has(oldSelf.spec.rabbitmqClusterReference) ? ((has(self.spec.rabbitmqClusterReference.name) ? self.spec.rabbitmqClusterReference.name : '') == (has(oldSelf.spec.rabbitmqClusterReference.name) ? oldSelf.spec.rabbitmqClusterReference.name : '')) && ((has(self.spec.rabbitmqClusterReference.__namespace__) ? self.spec.rabbitmqClusterReference.__namespace__ : '') == (has(oldSelf.spec.rabbitmqClusterReference.__namespace__) ? oldSelf.spec.rabbitmqClusterReference.__namespace__ : '')) && (has(self.spec.rabbitmqClusterReference.connectionSecret) ? (has(oldSelf.spec.rabbitmqClusterReference.connectionSecret) ? ((has(self.spec.rabbitmqClusterReference.connectionSecret.name) ? self.spec.rabbitmqClusterReference.connectionSecret.name : '') == (has(oldSelf.spec.rabbitmqClusterReference.connectionSecret.name) ? oldSelf.spec.rabbitmqClusterReference.connectionSecret.name : '')) : size(dyn(self.spec.rabbitmqClusterReference.connectionSecret)) == 0) : !has(oldSelf.spec.rabbitmqClusterReference.connectionSecret) || size(dyn(oldSelf.spec.rabbitmqClusterReference.connectionSecret)) == 0) : size(dyn(self.spec.rabbitmqClusterReference)) == 0) : !has(oldSelf.spec.rabbitmqClusterReference) || size(dyn(oldSelf.spec.rabbitmqClusterReference)) == 0) || !has(oldSelf.status.conditions) || !oldSelf.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')"
          message: "cannot be changed once it is in the broker. Set it back, and declare another with a new resource. Do not force a replacement: that deletes it from the broker"
          fieldPath: .spec.rabbitmqClusterReference
