# Written by scripts/generate from the records in dev.warrener.api.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: bindings.rabbitmq.com
spec:
  group: rabbitmq.com
  scope: Namespaced
  names:
    kind: Binding
    listKind: BindingList
    plural: bindings
    singular: binding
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
    - name: Source
      type: string
      jsonPath: .spec.source
    - name: Destination
      type: string
      jsonPath: .spec.destination
    - name: Key
      type: string
      jsonPath: .spec.routingKey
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
            description: A binding from an exchange to a queue or another exchange.
            properties:
              vhost:
                description: The virtual host that it is in. Cannot be changed.
                type: string
                default: /
              source:
                description: The exchange that messages come from. Cannot be changed.
                type: string
              destination:
                description: The queue or exchange that they go to. Cannot be changed.
                type: string
              destinationType:
                description: "What the destination is; when absent, an exchange. Cannot be changed."
                type: string
                enum:
                - exchange
                - queue
              routingKey:
                description: "The routing key. After an edit, the new binding is made before the old one is removed."
                type: string
              arguments:
                description: "Arguments, such as those that a headers exchange matches. They can be edited too."
                type: object
                x-kubernetes-preserve-unknown-fields: true
              deletionPolicy:
                description: "Whether the binding is deleted with this resource, or stays in the broker."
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
            - rule: "(has(self.vhost) ? self.vhost : '') == (has(oldSelf.vhost) ? oldSelf.vhost : '')"
              message: cannot be changed
              fieldPath: .vhost
            - rule: "(has(self.source) ? self.source : '') == (has(oldSelf.source) ? oldSelf.source : '')"
              message: cannot be changed
              fieldPath: .source
            - rule: "(has(self.destination) ? self.destination : '') == (has(oldSelf.destination) ? oldSelf.destination : '')"
              message: cannot be changed
              fieldPath: .destination
            - rule: "(has(self.destinationType) ? self.destinationType : '') == (has(oldSelf.destinationType) ? oldSelf.destinationType : '')"
              message: cannot be changed
              fieldPath: .destinationType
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
