# Written by scripts/generate from the records in dev.warrener.api.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: rabbitmqbackups.warrener.dev
spec:
  group: warrener.dev
  scope: Namespaced
  names:
    kind: RabbitmqBackup
    listKind: RabbitmqBackupList
    plural: rabbitmqbackups
    singular: rabbitmqbackup
    categories:
    - rabbitmq
  versions:
  - name: v1alpha1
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
      jsonPath: .spec.cluster
    - name: Contents
      type: string
      jsonPath: .spec.contents
    - name: Phase
      type: string
      jsonPath: .status.phase
    - name: Reason
      type: string
      jsonPath: ".status.conditions[?(@.type == 'Ready')].reason"
    - name: ID
      type: string
      jsonPath: .status.id
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Bytes
      type: integer
      jsonPath: .status.sizeBytes
      priority: 1
    - name: Stopped
      type: integer
      jsonPath: .status.stoppedSeconds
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
            description: One backup of a cluster. Deleting the resource deletes nothing in the repository.
            properties:
              cluster:
                description: "The RabbitmqCluster to back up, in the same namespace."
                type: string
                maxLength: 253
              contents:
                description: "`Definitions` disturbs nothing. `Everything` adds the messages, the cookie and the default user, and stops all brokers for a moment."
                type: string
                enum:
                - Definitions
                - Everything
                default: Definitions
              repository:
                description: Where the backup goes. An empty repository is initialised.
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
              timeoutSeconds:
                description: How long after its creation an unfinished backup fails.
                type: integer
                format: int32
                minimum: 1
                default: 21600
              stopTimeoutSeconds:
                description: "How long the brokers may be stopped. They then start by themselves, and the backup fails."
                type: integer
                format: int32
                minimum: 1
                default: 300
            required:
            - cluster
            - repository
            x-kubernetes-validations:
            - rule: self == oldSelf
              message: "a backup cannot be changed, so create another"
          status:
            type: object
            description: How far the backup has got.
            properties:
              conditions:
                description: '`Ready` is true once the backup is proved. Until then `Reconciling` or `Stalled` gives the cause. `Pruned` says whether a scheduled backup has removed older ones from the repository.'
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
              phase:
                description: The stage of the backup. `Ready` and `Failed` are final.
                type: string
                enum:
                - Pending
                - Exporting
                - CopyingAhead
                - Stopped
                - Starting
                - Verifying
                - Ready
                - Failed
              id:
                description: "The backup's name in the repository, for `spec.restore.backup` of a cluster."
                type: string
              clusterUid:
                description: The UID of the cluster. A schedule prunes only the backups of the one that exists now.
                type: string
              startedAt:
                description: When the backup began to read the cluster.
                type: string
                format: date-time
              completedAt:
                description: "When the backup had ended, its Jobs were removed and its cluster ran again."
                type: string
                format: date-time
              sizeBytes:
                description: "The size of the backup when it is restored. The repository compresses it, and stores equal parts once."
                type: integer
                format: int64
              rabbitmqVersion:
                description: The version of the brokers.
                type: string
              nodes:
                description: The number of nodes whose volumes are in the backup.
                type: integer
                format: int32
              stoppedAt:
                description: When the brokers were told to stop.
                type: string
                format: date-time
              stoppedSeconds:
                description: "How long the cluster was stopped, until its last broker had started again."
                type: integer
                format: int32
              oldestKept:
                description: "For a scheduled backup: the ID of the schedule's oldest backup that was left in the repository."
                type: string
        required:
        - spec
