# Written by scripts/generate from the records in dev.warrener.api.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: rabbitmqbackupschedules.warrener.dev
spec:
  group: warrener.dev
  scope: Namespaced
  names:
    kind: RabbitmqBackupSchedule
    listKind: RabbitmqBackupScheduleList
    plural: rabbitmqbackupschedules
    singular: rabbitmqbackupschedule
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
    - name: Schedule
      type: string
      jsonPath: .spec.schedule
    - name: Last success
      type: date
      jsonPath: .status.lastSuccessAt
    - name: Next
      type: string
      jsonPath: .status.nextRunAt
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
            description: Backups of a cluster at set times. Deleting the resource deletes nothing in the repository.
            properties:
              schedule:
                description: "When to back up, as the five fields of cron, such as `0 3 * * *`, or as `@hourly`, `@daily`, `@weekly` or `@monthly`."
                type: string
                maxLength: 200
              timeZone:
                description: "The time zone of the schedule, such as `Europe/Berlin`."
                type: string
                maxLength: 100
                default: UTC
              suspend:
                description: Start no backups. Runs that fall into this time are not made up for.
                type: boolean
              keep:
                description: How many proved backups stay in the repository. Older ones are removed after a new one is proved.
                type: integer
                format: int32
                minimum: 1
                default: 7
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
            - schedule
            - cluster
            - repository
          status:
            type: object
            description: "What the schedule has done, and will do next."
            properties:
              conditions:
                description: '`Ready` is false if the schedule cannot be read or its last backup has failed. `Stalled` is then true.'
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
              nextRunAt:
                description: When the next backup is due. A time in the past means that an earlier backup has not ended.
                type: string
                format: date-time
              observedSchedule:
                description: The schedule and the time zone that `nextRunAt` was worked out from.
                type: string
              lastBackup:
                description: The name of the latest RabbitmqBackup.
                type: string
              lastSuccessAt:
                description: When a backup was last proved.
                type: string
                format: date-time
              unprovedSince:
                description: The time of the earliest run after which no backup has been proved.
                type: string
                format: date-time
        required:
        - spec
