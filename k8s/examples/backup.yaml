# A nightly backup of the definitions, to a claim. docs/backup.md shows how to use an object store, and how to restore.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: backups
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 1Gi
---
apiVersion: warrener.dev/v1alpha1
kind: RabbitmqBackupSchedule
metadata:
  name: nightly
spec:
  schedule: 0 3 * * *
  timeZone: Europe/Berlin
  keep: 7
  cluster: three-nodes
  repository:
    claimName: backups
