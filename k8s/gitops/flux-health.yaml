# Health rules for a Flux Kustomization. docs/gitops.md says where they go.
spec:
  wait: true
  healthCheckExprs:
    - apiVersion: rabbitmq.com/v1beta1
      kind: RabbitmqCluster
      failed: &failed status.conditions.exists(c, c.type == 'Stalled' && c.status == 'True')
      current: &current status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')
    - {apiVersion: rabbitmq.com/v1beta1, kind: Vhost, failed: *failed, current: *current}
    - {apiVersion: rabbitmq.com/v1beta1, kind: User, failed: *failed, current: *current}
    - {apiVersion: rabbitmq.com/v1beta1, kind: Permission, failed: *failed, current: *current}
    - {apiVersion: rabbitmq.com/v1beta1, kind: TopicPermission, failed: *failed, current: *current}
    - {apiVersion: rabbitmq.com/v1beta1, kind: Exchange, failed: *failed, current: *current}
    - {apiVersion: rabbitmq.com/v1beta1, kind: Queue, failed: *failed, current: *current}
    - {apiVersion: rabbitmq.com/v1beta1, kind: Binding, failed: *failed, current: *current}
    - {apiVersion: rabbitmq.com/v1beta1, kind: Policy, failed: *failed, current: *current}
    - {apiVersion: rabbitmq.com/v1beta1, kind: OperatorPolicy, failed: *failed, current: *current}
    - {apiVersion: rabbitmq.com/v1beta1, kind: Federation, failed: *failed, current: *current}
    - {apiVersion: rabbitmq.com/v1beta1, kind: Shovel, failed: *failed, current: *current}
    - {apiVersion: rabbitmq.com/v1beta1, kind: SchemaReplication, failed: *failed, current: *current}
    - {apiVersion: rabbitmq.com/v1alpha1, kind: SuperStream, failed: *failed, current: *current}
    - {apiVersion: warrener.dev/v1alpha1, kind: RabbitmqBackup, failed: *failed, current: *current}
    - {apiVersion: warrener.dev/v1alpha1, kind: RabbitmqBackupSchedule, failed: *failed, current: *current}
