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
                description: The broker to declare this in. Cannot be changed.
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
            x-kubernetes-validations:
            - rule: "has(self.rabbitmqClusterReference) ? (has(oldSelf.rabbitmqClusterReference) ? ((has(self.rabbitmqClusterReference.name) ? self.rabbitmqClusterReference.name : '') == (has(oldSelf.rabbitmqClusterReference.name) ? oldSelf.rabbitmqClusterReference.name : '')) && ((has(self.rabbitmqClusterReference.__namespace__) ? self.rabbitmqClusterReference.__namespace__ : '') == (has(oldSelf.rabbitmqClusterReference.__namespace__) ? oldSelf.rabbitmqClusterReference.__namespace__ : '')) && (has(self.rabbitmqClusterReference.connectionSecret) ? (has(oldSelf.rabbitmqClusterReference.connectionSecret) ? ((has(self.rabbitmqClusterReference.connectionSecret.name) ? self.rabbitmqClusterReference.connectionSecret.name : '') == (has(oldSelf.rabbitmqClusterReference.connectionSecret.name) ? oldSelf.rabbitmqClusterReference.connectionSecret.name : '')) : size(dyn(self.rabbitmqClusterReference.connectionSecret)) == 0) : !has(oldSelf.rabbitmqClusterReference.connectionSecret) || size(dyn(oldSelf.rabbitmqClusterReference.connectionSecret)) == 0) : size(dyn(self.rabbitmqClusterReference)) == 0) : !has(oldSelf.rabbitmqClusterReference) || size(dyn(oldSelf.rabbitmqClusterReference)) == 0"
              message: cannot be changed
              fieldPath: .rabbitmqClusterReference
            - rule: '!has(self.secretBackend) || !has(self.secretBackend.vault) || (has(self.secretBackend.vault.secretPath) && has(self.endpoints))'
              message: secretBackend.vault needs secretPath and endpoints
            required:
            - rabbitmqClusterReference
          status:
            type: object
            description: What the operator last observed.
            properties:
              conditions:
                description: "`Ready`, and while that is false, `Reconciling` or `Stalled` with the cause."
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
