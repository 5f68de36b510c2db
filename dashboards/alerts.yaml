# Prometheus rules for Warrener. Each runbook_url is relative to the project's root: put the address of your copy of
# the docs in front of it.
#
# Series are joined across processes, and looked at over a few minutes, so that a change of leader neither resolves
# an alert nor starts its wait afresh.
groups:
  - name: warrener
    rules:
      - alert: WarrenerNoLeader
        expr: |
          (
            group by (namespace, job) (present_over_time(warrener_leader[1d]))
            unless on (namespace, job)
            warrener_leader == 1
          )
          or absent_over_time(warrener_leader[1d])
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No Warrener process leads
          description: >-
            {{ or $labels.job "Warrener" }} has had no leader that Prometheus can see for 5 minutes.
            Its brokers run on, but nothing is applied or repaired.
          runbook_url: docs/alerts.md#warrenernoleader

      - alert: WarrenerClusterStalled
        expr: |
          max by (namespace, job, cluster_namespace, cluster_name) (
            max_over_time(warrener_cluster_condition{type="Stalled"}[3m])
          ) == 1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A RabbitmqCluster is stalled
          description: >-
            {{ $labels.cluster_namespace }}/{{ $labels.cluster_name }} has needed a person for 15 minutes.
            Its Stalled condition names the cause and the way out.
          runbook_url: docs/alerts.md#warrenerclusterstalled

      # The number of outdated pods stands still, and no setting holds them.
      - alert: WarrenerRestartBlocked
        expr: |
          (
            min by (namespace, job, cluster_namespace, cluster_name) (
              min_over_time(warrener_cluster_outdated_pods{state="due"}[3m])
            )
            ==
            max by (namespace, job, cluster_namespace, cluster_name) (
              max_over_time(warrener_cluster_outdated_pods{state="due"}[3m])
            )
          )
          unless on (namespace, job, cluster_namespace, cluster_name)
          warrener_cluster_outdated_pods{state!="due"}
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: A rolling restart makes no progress
          description: >-
            {{ $labels.cluster_namespace }}/{{ $labels.cluster_name }} has replaced no pod for 30 minutes,
            with {{ $value }} to go. Its Ready condition says what it waits for.
          runbook_url: docs/alerts.md#warrenerrestartblocked

      # Half of what pacing allows one cluster.
      - alert: WarrenerReconcileStorm
        expr: |
          sum by (namespace, job, cluster_namespace, cluster_name) (
            rate(warrener_cluster_reconciles_total[5m])
          ) > 0.5
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A RabbitmqCluster does not come to rest
          description: >-
            {{ $labels.cluster_namespace }}/{{ $labels.cluster_name }} has had more than 30 reconciles a minute
            for 15 minutes.
          runbook_url: docs/alerts.md#warrenerreconcilestorm

      # For a storm that is spread over many clusters, or over topology resources.
      - alert: WarrenerWriteStorm
        expr: sum by (namespace, job) (rate(warrener_writes_sent_total[5m])) > 2
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: Warrener keeps writing to Kubernetes
          description: >-
            {{ $labels.job }} has sent more than 2 writes a second for 30 minutes, and now sends
            {{ $value | humanize }}. At rest it sends none.
          runbook_url: docs/alerts.md#warrenerwritestorm

      - alert: WarrenerWatchStalled
        expr: max by (namespace, job, kind) (warrener_watch_stalled_seconds) > 120
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: A watch of Warrener's makes no progress
          description: >-
            {{ $labels.job }} has not been able to follow changes of any {{ $labels.kind }} for 5 minutes.
            Its /readyz and its log name the cause.
          runbook_url: docs/alerts.md#warrenerwatchstalled

      - alert: WarrenerObjectsSetAside
        expr: max by (namespace, job, kind) (warrener_objects_set_aside) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Warrener has set objects aside
          description: >-
            {{ $labels.job }} does not act on {{ $value }} objects of the kind {{ $labels.kind }}.
            They are past a limit, or their namespace is past its share of memory.
          runbook_url: docs/alerts.md#warrenerobjectssetaside

      - alert: WarrenerClusterMisassigned
        expr: max by (namespace, job, shards) (warrener_clusters_misassigned) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: A cluster has no shard, or several
          description: >-
            {{ $labels.job }} finds {{ $value }} clusters that {{ $labels.shards }} of the running shards select.
          runbook_url: docs/alerts.md#warrenerclustermisassigned

      - alert: WarrenerBackupFailed
        expr: |
          max by (namespace, job, cluster_namespace, cluster_name, schedule) (
            max_over_time(warrener_backup_last_failed[3m])
          ) == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The last backup of a RabbitmqCluster has failed
          description: >-
            The last backup of {{ $labels.cluster_namespace }}/{{ $labels.cluster_name }} has failed.
            The Stalled condition of its RabbitmqBackup names the cause.
          runbook_url: docs/alerts.md#warrenerbackupfailed

      - alert: WarrenerBackupOverdue
        expr: |
          max by (namespace, job, cluster_namespace, cluster_name, schedule) (
            max_over_time(warrener_backup_overdue_seconds[3m])
          ) > 3600
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A scheduled backup is overdue
          description: >-
            The schedule {{ $labels.schedule }} has owed {{ $labels.cluster_namespace }}/{{ $labels.cluster_name }}
            a proved backup for {{ $value | humanizeDuration }}.
          runbook_url: docs/alerts.md#warrenerbackupoverdue
