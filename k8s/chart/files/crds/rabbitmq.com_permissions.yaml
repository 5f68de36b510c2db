# Written by scripts/generate from the records in dev.warrener.api.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: permissions.rabbitmq.com
spec:
  group: rabbitmq.com
  scope: Namespaced
  names:
    kind: Permission
    listKind: PermissionList
    plural: permissions
    singular: permission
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
            description: What a user may do in a virtual host.
            properties:
              user:
                description: The name of a user in the broker. It cannot be changed once it is in the broker.
                type: string
              userReference:
                description: "A User in this namespace. This resource follows its name, and is deleted with it. It cannot be changed once it is in the broker."
                type: object
                properties:
                  name:
                    description: Its name.
                    type: string
                    default: ""
              vhost:
                description: The virtual host that the permissions are for. It cannot be changed once it is in the broker.
                type: string
              permissions:
                description: Regular expressions for names. One that is absent allows nothing.
                type: object
                properties:
                  configure:
                    description: What the user may declare and delete.
                    type: string
                  write:
                    description: What the user may publish to.
                    type: string
                  read:
                    description: What the user may consume from.
                    type: string
              deletionPolicy:
                description: "Whether the permission is deleted with this resource, or stays in the broker."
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
            - vhost
            - permissions
            - rabbitmqClusterReference
            x-kubernetes-validations:
            - rule: (has(self.user) && self.user != '') != (has(self.userReference) && self.userReference.name != '')
              message: give exactly one of user and userReference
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
        - rule: "!has(oldSelf.status) || !has(self.spec) || !has(oldSelf.spec) || ((has(self.spec.user) ? self.spec.user : '') == (has(oldSelf.spec.user) ? oldSelf.spec.user : '')) || !has(oldSelf.status.conditions) || !oldSelf.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')"
          message: "cannot be changed once it is in the broker. Set it back, and declare another with a new resource. Do not force a replacement: that deletes it from the broker"
          fieldPath: .spec.user
        - rule: "!has(oldSelf.status) || !has(self.spec) || !has(oldSelf.spec) || (has(self.spec.userReference) ? (has(oldSelf.spec.userReference) ? ((has(self.spec.userReference.name) ? self.spec.userReference.name : '') == (has(oldSelf.spec.userReference.name) ? oldSelf.spec.userReference.name : '')) : size(dyn(self.spec.userReference)) == 0) : !has(oldSelf.spec.userReference) || size(dyn(oldSelf.spec.userReference)) == 0) || !has(oldSelf.status.conditions) || !oldSelf.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')"
          message: "cannot be changed once it is in the broker. Set it back, and declare another with a new resource. Do not force a replacement: that deletes it from the broker"
          fieldPath: .spec.userReference
        - rule: "!has(oldSelf.status) || !has(self.spec) || !has(oldSelf.spec) || ((has(self.spec.vhost) ? self.spec.vhost : '') == (has(oldSelf.spec.vhost) ? oldSelf.spec.vhost : '')) || !has(oldSelf.status.conditions) || !oldSelf.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')"
          message: "cannot be changed once it is in the broker. Set it back, and declare another with a new resource. Do not force a replacement: that deletes it from the broker"
          fieldPath: .spec.vhost
        - rule: "!has(oldSelf.status) || !has(self.spec) || !has(oldSelf.spec) || (has(self.spec.rabbitmqClusterReference) ? (has(oldSelf.spec.rabbitmqClusterReference) ? ((has(self.spec.rabbitmqClusterReference.name) ? self.spec.rabbitmqClusterReference.name : '') == (has(oldSelf.spec.rabbitmqClusterReference.name) ? oldSelf.spec.rabbitmqClusterReference.name : '')) && ((has(self.spec.rabbitmqClusterReference.__namespace__) ? self.spec.rabbitmqClusterReference.__namespace__ : '') == (has(oldSelf.spec.rabbitmqClusterReference.__namespace__) ? oldSelf.spec.rabbitmqClusterReference.__namespace__ : '')) && (has(self.spec.rabbitmqClusterReference.connectionSecret) ? (has(oldSelf.spec.rabbitmqClusterReference.connectionSecret) ? ((has(self.spec.rabbitmqClusterReference.connectionSecret.name) ? self.spec.rabbitmqClusterReference.connectionSecret.name : '') == (has(oldSelf.spec.rabbitmqClusterReference.connectionSecret.name) ? oldSelf.spec.rabbitmqClusterReference.connectionSecret.name : '')) : size(dyn(self.spec.rabbitmqClusterReference.connectionSecret)) == 0) : !has(oldSelf.spec.rabbitmqClusterReference.connectionSecret) || size(dyn(oldSelf.spec.rabbitmqClusterReference.connectionSecret)) == 0) : size(dyn(self.spec.rabbitmqClusterReference)) == 0) : !has(oldSelf.spec.rabbitmqClusterReference) || size(dyn(oldSelf.spec.rabbitmqClusterReference)) == 0) || !has(oldSelf.status.conditions) || !oldSelf.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')"
          message: "cannot be changed once it is in the broker. Set it back, and declare another with a new resource. Do not force a replacement: that deletes it from the broker"
          fieldPath: .spec.rabbitmqClusterReference
