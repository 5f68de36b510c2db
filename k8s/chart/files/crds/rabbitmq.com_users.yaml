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
              existingUsername:
                description: "The name of a user that the broker has already, and that keeps its password. No Secret is read or made."
                type: string
                maxLength: 1024
              clientSecret:
                description: "A Secret to keep for applications, with the broker's address and this login. It is made once the login works."
                type: object
                properties:
                  name:
                    description: "The name of the Secret, which must not exist yet."
                    type: string
                    maxLength: 253
                  vhost:
                    description: The virtual host to connect to. The user needs a Permission in it.
                    type: string
                    default: /
                required:
                - name
              rotation:
                description: "Replaces the generated password without a failed login: on a schedule, and whenever the annotation `warrener.dev/rotate` gets a new value. `{}` allows the latter alone."
                type: object
                properties:
                  schedule:
                    description: "When to rotate, as the five fields of cron, or as `@daily`, `@weekly` or `@monthly`; when absent, only on request."
                    type: string
                    maxLength: 200
                  timeZone:
                    description: "The time zone of the schedule, such as `Europe/Berlin`."
                    type: string
                    maxLength: 100
                    default: UTC
                  overlapSeconds:
                    description: "For how long the old login stays at least, after the Secrets have the new one. A mounted Secret can take two minutes to change."
                    type: integer
                    format: int32
                    minimum: 0
                    default: 600
                  forceAfterSeconds:
                    description: "How long after the overlap the old login is deleted although it has connections, which closes them; when absent, never."
                    type: integer
                    format: int32
                    minimum: 0
            required:
            - rabbitmqClusterReference
            x-kubernetes-validations:
            - rule: '!has(self.existingUsername) || self.existingUsername == '''' || !has(self.importCredentialsSecret) || self.importCredentialsSecret.name == '''''
              message: give at most one of existingUsername and importCredentialsSecret
          status:
            type: object
            description: What the operator last observed.
            properties:
              conditions:
                description: "`Ready`, and while that is false, `Reconciling` or `Stalled` with the cause. With `spec.clientSecret` there is also `ClientSecretReady`."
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
              binding:
                description: "The client Secret, once it is made. A Service Binding controller reads this."
                type: object
                properties:
                  name:
                    description: Its name.
                    type: string
                    default: ""
              rotation:
                description: How far a rotation has got.
                type: object
                properties:
                  phase:
                    description: "`Preparing` makes the new user. In `Overlap` both work, and `Draining` waits for the old one's connections to end."
                    type: string
                    enum:
                    - Idle
                    - Blocked
                    - Preparing
                    - Overlap
                    - Draining
                  message:
                    description: What the rotation waits for.
                    type: string
                  otherUsername:
                    description: "The second user in the broker: the new one before the switch, and the old one after it."
                    type: string
                  clients:
                    description: "Who is connected as the old user: up to ten pods of this namespace, or addresses."
                    type: array
                    items:
                      type: string
                  lastRotatedAt:
                    description: When the login was last switched.
                    type: string
                    format: date-time
                  nextRotationAt:
                    description: When the schedule's next rotation is due.
                    type: string
                    format: date-time
              confined:
                description: Whether the user has been given its tenant's tag.
                type: boolean
            required:
            - username
        x-kubernetes-validations:
        - rule: "!has(oldSelf.status) || !has(self.spec) || !has(oldSelf.spec) || (has(self.spec.rabbitmqClusterReference) ? (has(oldSelf.spec.rabbitmqClusterReference) ? ((has(self.spec.rabbitmqClusterReference.name) ? self.spec.rabbitmqClusterReference.name : '') == (has(oldSelf.spec.rabbitmqClusterReference.name) ? oldSelf.spec.rabbitmqClusterReference.name : '')) && ((has(self.spec.rabbitmqClusterReference.__namespace__) ? self.spec.rabbitmqClusterReference.__namespace__ : '') == (has(oldSelf.spec.rabbitmqClusterReference.__namespace__) ? oldSelf.spec.rabbitmqClusterReference.__namespace__ : '')) && (has(self.spec.rabbitmqClusterReference.connectionSecret) ? (has(oldSelf.spec.rabbitmqClusterReference.connectionSecret) ? ((has(self.spec.rabbitmqClusterReference.connectionSecret.name) ? self.spec.rabbitmqClusterReference.connectionSecret.name : '') == (has(oldSelf.spec.rabbitmqClusterReference.connectionSecret.name) ? oldSelf.spec.rabbitmqClusterReference.connectionSecret.name : '')) : size(dyn(self.spec.rabbitmqClusterReference.connectionSecret)) == 0) : !has(oldSelf.spec.rabbitmqClusterReference.connectionSecret) || size(dyn(oldSelf.spec.rabbitmqClusterReference.connectionSecret)) == 0) : size(dyn(self.spec.rabbitmqClusterReference)) == 0) : !has(oldSelf.spec.rabbitmqClusterReference) || size(dyn(oldSelf.spec.rabbitmqClusterReference)) == 0) || !has(oldSelf.status.conditions) || !oldSelf.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')"
          message: "cannot be changed once it is in the broker. Set it back, and declare another with a new resource. Do not force a replacement: that deletes it from the broker"
          fieldPath: .spec.rabbitmqClusterReference
