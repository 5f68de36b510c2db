# Written by scripts/generate from the records in dev.warrener.api.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: topicpermissions.rabbitmq.com
spec:
  group: rabbitmq.com
  scope: Namespaced
  names:
    kind: TopicPermission
    listKind: TopicPermissionList
    plural: topicpermissions
    singular: topicpermission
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
    - name: Vhost
      type: string
      jsonPath: .spec.vhost
    - name: User
      type: string
      jsonPath: .spec.user
    - name: UserRef
      type: string
      jsonPath: .spec.userReference.name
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
            description: Which routing keys a user may use on a topic exchange.
            properties:
              user:
                description: The name of a user in the broker. Cannot be changed.
                type: string
              userReference:
                description: "A User in this namespace. This resource follows its name, and is deleted with it. Cannot be changed."
                type: object
                properties:
                  name:
                    description: Its name.
                    type: string
                    default: ""
              vhost:
                description: The virtual host that the permissions are for. Cannot be changed.
                type: string
              permissions:
                description: Regular expressions for routing keys. One that is absent is sent empty.
                type: object
                properties:
                  exchange:
                    description: The topic exchange. Cannot be changed.
                    type: string
                  write:
                    description: The keys that the user may publish with.
                    type: string
                  read:
                    description: The keys that the user may bind with.
                    type: string
                x-kubernetes-validations:
                - rule: "(has(self.exchange) ? self.exchange : '') == (has(oldSelf.exchange) ? oldSelf.exchange : '')"
                  message: cannot be changed
                  fieldPath: .exchange
                required:
                - exchange
              deletionPolicy:
                description: "Whether the permission is deleted with this resource, or stays in the broker."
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
            - rule: "(has(self.user) ? self.user : '') == (has(oldSelf.user) ? oldSelf.user : '')"
              message: cannot be changed
              fieldPath: .user
            - rule: "has(self.userReference) ? (has(oldSelf.userReference) ? ((has(self.userReference.name) ? self.userReference.name : '') == (has(oldSelf.userReference.name) ? oldSelf.userReference.name : '')) : size(dyn(self.userReference)) == 0) : !has(oldSelf.userReference) || size(dyn(oldSelf.userReference)) == 0"
              message: cannot be changed
              fieldPath: .userReference
            - rule: "(has(self.vhost) ? self.vhost : '') == (has(oldSelf.vhost) ? oldSelf.vhost : '')"
              message: cannot be changed
              fieldPath: .vhost
            - rule: "has(self.rabbitmqClusterReference) ? (has(oldSelf.rabbitmqClusterReference) ? ((has(self.rabbitmqClusterReference.name) ? self.rabbitmqClusterReference.name : '') == (has(oldSelf.rabbitmqClusterReference.name) ? oldSelf.rabbitmqClusterReference.name : '')) && ((has(self.rabbitmqClusterReference.__namespace__) ? self.rabbitmqClusterReference.__namespace__ : '') == (has(oldSelf.rabbitmqClusterReference.__namespace__) ? oldSelf.rabbitmqClusterReference.__namespace__ : '')) && (has(self.rabbitmqClusterReference.connectionSecret) ? (has(oldSelf.rabbitmqClusterReference.connectionSecret) ? ((has(self.rabbitmqClusterReference.connectionSecret.name) ? self.rabbitmqClusterReference.connectionSecret.name : '') == (has(oldSelf.rabbitmqClusterReference.connectionSecret.name) ? oldSelf.rabbitmqClusterReference.connectionSecret.name : '')) : size(dyn(self.rabbitmqClusterReference.connectionSecret)) == 0) : !has(oldSelf.rabbitmqClusterReference.connectionSecret) || size(dyn(oldSelf.rabbitmqClusterReference.connectionSecret)) == 0) : size(dyn(self.rabbitmqClusterReference)) == 0) : !has(oldSelf.rabbitmqClusterReference) || size(dyn(oldSelf.rabbitmqClusterReference)) == 0"
              message: cannot be changed
              fieldPath: .rabbitmqClusterReference
            - rule: (has(self.user) && self.user != '') != (has(self.userReference) && self.userReference.name != '')
              message: give exactly one of user and userReference
            required:
            - vhost
            - permissions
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
