# Written by scripts/generate from the records in dev.warrener.api.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: users.rabbitmq.com
spec:
  group: rabbitmq.com
  scope: Namespaced
  names:
    kind: User
    listKind: UserList
    plural: users
    singular: user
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
    - name: Username
      type: string
      jsonPath: .status.username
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
            description: A user of the broker.
            properties:
              tags:
                description: "Tags, such as `management`, `policymaker`, `monitoring`, `administrator` or `impersonator`."
                type: array
                items:
                  type: string
              importCredentialsSecret:
                description: "A Secret with a `username`, and a `password` or a `passwordHash`. What is not given is generated, into the Secret `NAME-user-credentials`."
                type: object
                properties:
                  name:
                    description: Its name.
                    type: string
                    default: ""
              limits:
                description: Limits for the user. One that is absent is removed.
                type: object
                properties:
                  connections:
                    description: The most connections; negative for no limit.
                    type: integer
                    format: int32
                  channels:
                    description: The most channels; negative for no limit.
                    type: integer
                    format: int32
              deletionPolicy:
                description: "Whether the user is deleted with this resource, or stays in the broker."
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
              username:
                description: The user's name in the broker; empty until it exists.
                type: string
              credentials:
                description: The Secret that holds the user's credentials.
                type: object
                properties:
                  name:
                    description: Its name.
                    type: string
                    default: ""
            required:
            - username
