# Cases for promtool test rules. Each value is one minute.
rule_files: [../../../../../../dashboards/alerts.yaml]

tests:
  - name: a shard with only standbys, a shard that has vanished, and one that changes its leader
    interval: 1m
    input_series:
      - {series: 'warrener_leader{namespace="ops", job="east", instance="a"}', values: 1x10 0x1 stale}
      - {series: 'warrener_leader{namespace="ops", job="east", instance="b"}', values: 0x13 1x200}
      - {series: 'warrener_leader{namespace="ops", job="west", instance="c"}', values: 1x9 0x20 1x200}
      - {series: 'warrener_leader{namespace="ops", job="west", instance="d"}', values: 0x230}
      - {series: 'warrener_leader{namespace="ops", job="north", instance="e"}', values: 1x59 stale}
    alert_rule_test:
      - {eval_time: 13m, alertname: WarrenerNoLeader}
      - eval_time: 17m
        alertname: WarrenerNoLeader
        exp_alerts:
          - exp_labels: {severity: critical, namespace: ops, job: west}
            exp_annotations:
              summary: No Warrener process leads
              description: >-
                west has had no leader that Prometheus can see for 5 minutes.
                Its brokers run on, but nothing is applied or repaired.
              runbook_url: docs/alerts.md#warrenernoleader
      - {eval_time: 32m, alertname: WarrenerNoLeader}
      - eval_time: 3h
        alertname: WarrenerNoLeader
        exp_alerts:
          - exp_labels: {severity: critical, namespace: ops, job: north}
            exp_annotations:
              summary: No Warrener process leads
              description: >-
                north has had no leader that Prometheus can see for 5 minutes.
                Its brokers run on, but nothing is applied or repaired.
              runbook_url: docs/alerts.md#warrenernoleader

  - name: an operator that was never scraped
    interval: 1m
    input_series:
      - {series: 'up{job="another"}', values: 1x10}
    alert_rule_test:
      - eval_time: 6m
        alertname: WarrenerNoLeader
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No Warrener process leads
              description: >-
                Warrener has had no leader that Prometheus can see for 5 minutes.
                Its brokers run on, but nothing is applied or repaired.
              runbook_url: docs/alerts.md#warrenernoleader

  - name: a cluster that stays stalled through a change of leader, and one that is soon corrected
    interval: 1m
    input_series:
      - series: 'warrener_cluster_condition{job="east", instance="a", cluster_namespace="shop", cluster_name="mq", type="Stalled"}'
        values: 1x7 stale
      - series: 'warrener_cluster_condition{job="east", instance="b", cluster_namespace="shop", cluster_name="mq", type="Stalled"}'
        values: _x10 1x10 0x10
      - series: 'warrener_cluster_condition{job="east", cluster_namespace="shop", cluster_name="corrected", type="Stalled"}'
        values: 1x10 0x20
      - series: 'warrener_cluster_condition{job="east", cluster_namespace="shop", cluster_name="well", type="Ready"}'
        values: 1x30
    alert_rule_test:
      - {eval_time: 14m, alertname: WarrenerClusterStalled}
      - eval_time: 16m
        alertname: WarrenerClusterStalled
        exp_alerts:
          - exp_labels: {severity: warning, job: east, cluster_namespace: shop, cluster_name: mq}
            exp_annotations:
              summary: A RabbitmqCluster is stalled
              description: >-
                shop/mq has needed a person for 15 minutes. Its Stalled condition names the cause and the way out.
              runbook_url: docs/alerts.md#warrenerclusterstalled
      - {eval_time: 25m, alertname: WarrenerClusterStalled}

  - name: a restart that stands still through a change of leader, until the user pauses it
    interval: 1m
    input_series:
      - series: 'warrener_cluster_outdated_pods{job="east", instance="a", cluster_namespace="shop", cluster_name="mq", state="due"}'
        values: 3x1 2x15 stale
      - series: 'warrener_cluster_outdated_pods{job="east", instance="b", cluster_namespace="shop", cluster_name="mq", state="due"}'
        values: _x20 2x19 stale
      - series: 'warrener_cluster_outdated_pods{job="east", instance="b", cluster_namespace="shop", cluster_name="mq", state="paused"}'
        values: _x40 2x10
    alert_rule_test:
      - {eval_time: 31m, alertname: WarrenerRestartBlocked}
      - eval_time: 36m
        alertname: WarrenerRestartBlocked
        exp_alerts:
          - exp_labels: {severity: warning, job: east, cluster_namespace: shop, cluster_name: mq}
            exp_annotations:
              summary: A rolling restart makes no progress
              description: >-
                shop/mq has replaced no pod for 30 minutes, with 2 to go. Its Ready condition says what it waits for.
              runbook_url: docs/alerts.md#warrenerrestartblocked
      - {eval_time: 40m, alertname: WarrenerRestartBlocked}

  - name: restarts that are slow, or held by a setting
    interval: 1m
    input_series:
      - {series: 'warrener_cluster_outdated_pods{cluster_name="slow", state="due"}', values: 5x24 4x24 3x24 2x24}
      - {series: 'warrener_cluster_outdated_pods{cluster_name="paused", state="paused"}', values: 3x100}
      - {series: 'warrener_cluster_outdated_pods{cluster_name="queued", state="awaiting_turn"}', values: 3x100}
      - {series: 'warrener_cluster_outdated_pods{cluster_name="delegated", state="delegated"}', values: 3x100}
      - {series: 'warrener_cluster_condition{cluster_name="labelled", type="RestartPending"}', values: 1x100}
    alert_rule_test:
      - {eval_time: 49m, alertname: WarrenerRestartBlocked}
      - {eval_time: 99m, alertname: WarrenerRestartBlocked}

  - name: a cluster that never rests, even under a new leader, beside one that polls and one with a burst
    interval: 1m
    input_series:
      - series: 'warrener_cluster_reconciles_total{job="east", instance="a", cluster_namespace="shop", cluster_name="mq"}'
        values: 0+60x10 stale
      - series: 'warrener_cluster_reconciles_total{job="east", instance="b", cluster_namespace="shop", cluster_name="mq"}'
        values: _x11 0+60x14 840x20
      - series: 'warrener_cluster_reconciles_total{job="east", cluster_namespace="shop", cluster_name="polling"}'
        values: 0+12x45
      - series: 'warrener_cluster_reconciles_total{job="east", cluster_namespace="shop", cluster_name="burst"}'
        values: 0x10 60+60x9 600x25
    alert_rule_test:
      - {eval_time: 15m, alertname: WarrenerReconcileStorm}
      - eval_time: 21m
        alertname: WarrenerReconcileStorm
        exp_alerts:
          - exp_labels: {severity: warning, job: east, cluster_namespace: shop, cluster_name: mq}
            exp_annotations:
              summary: A RabbitmqCluster does not come to rest
              description: shop/mq has had more than 30 reconciles a minute for 15 minutes.
              runbook_url: docs/alerts.md#warrenerreconcilestorm
      - {eval_time: 31m, alertname: WarrenerReconcileStorm}

  - name: a shard that keeps writing, one that creates a fleet, and two that stay below the limit each
    interval: 1m
    input_series:
      - {series: 'warrener_writes_sent_total{job="east", kind="Service"}', values: 0+90x40}
      - {series: 'warrener_writes_sent_total{job="east", kind="Event"}', values: 0+90x40}
      - {series: 'warrener_writes_sent_total{job="west", kind="Service"}', values: 0+2000x15 30000x25}
      - {series: 'warrener_writes_sent_total{job="north", kind="Pod"}', values: 0+90x40}
      - {series: 'warrener_writes_sent_total{job="south", kind="Pod"}', values: 0+90x40}
    alert_rule_test:
      - {eval_time: 29m, alertname: WarrenerWriteStorm}
      - eval_time: 36m
        alertname: WarrenerWriteStorm
        exp_alerts:
          - exp_labels: {severity: warning, job: east}
            exp_annotations:
              summary: Warrener keeps writing to Kubernetes
              description: >-
                east has sent more than 2 writes a second for 30 minutes, and now sends 3. At rest it sends none.
              runbook_url: docs/alerts.md#warrenerwritestorm

  - name: a watch that stays stalled, and one that recovers
    interval: 1m
    input_series:
      - {series: 'warrener_watch_stalled_seconds{job="east", kind="Queue"}', values: 0+60x10 0x10}
      - {series: 'warrener_watch_stalled_seconds{job="east", kind="Pod"}', values: 0+60x3 0x20}
    alert_rule_test:
      - {eval_time: 4m, alertname: WarrenerWatchStalled}
      - eval_time: 7m
        alertname: WarrenerWatchStalled
        exp_alerts:
          - exp_labels: {severity: critical, job: east, kind: Queue}
            exp_annotations:
              summary: A watch of Warrener's makes no progress
              description: >-
                east has not been able to follow changes of any Queue for 5 minutes.
                Its /readyz and its log name the cause.
              runbook_url: docs/alerts.md#warrenerwatchstalled
      - {eval_time: 12m, alertname: WarrenerWatchStalled}

  - name: objects that a leader and its standby have both set aside
    interval: 1m
    input_series:
      - {series: 'warrener_objects_set_aside{job="east", instance="a", kind="Queue"}', values: 2x20 0x10}
      - {series: 'warrener_objects_set_aside{job="east", instance="b", kind="Queue"}', values: 2x20 0x10}
      - {series: 'warrener_objects_set_aside{job="east", instance="a", kind="Pod"}', values: 0x30}
    alert_rule_test:
      - {eval_time: 14m, alertname: WarrenerObjectsSetAside}
      - eval_time: 16m
        alertname: WarrenerObjectsSetAside
        exp_alerts:
          - exp_labels: {severity: warning, job: east, kind: Queue}
            exp_annotations:
              summary: Warrener has set objects aside
              description: >-
                east does not act on 2 objects of the kind Queue.
                They are past a limit, or their namespace is past its share of memory.
              runbook_url: docs/alerts.md#warrenerobjectssetaside
      - {eval_time: 22m, alertname: WarrenerObjectsSetAside}

  - name: clusters that are outside every shard for a moment, and others that stay in two
    interval: 1m
    input_series:
      - {series: 'warrener_clusters_misassigned{job="east", shards="none"}', values: 9x2 0x20}
      - {series: 'warrener_clusters_misassigned{job="east", shards="several"}', values: 2x10 0x10}
    alert_rule_test:
      - {eval_time: 4m, alertname: WarrenerClusterMisassigned}
      - eval_time: 6m
        alertname: WarrenerClusterMisassigned
        exp_alerts:
          - exp_labels: {severity: critical, job: east, shards: several}
            exp_annotations:
              summary: A cluster has no shard, or several
              description: east finds 2 clusters that several of the running shards select.
              runbook_url: docs/alerts.md#warrenerclustermisassigned
      - {eval_time: 12m, alertname: WarrenerClusterMisassigned}

  - name: a schedule whose backups fail until one is proved
    interval: 1m
    input_series:
      - series: 'warrener_backup_last_failed{job="east", cluster_namespace="shop", cluster_name="mq", schedule="nightly"}'
        values: 0x4 1x75 0x10
      - series: 'warrener_backup_overdue_seconds{job="east", cluster_namespace="shop", cluster_name="mq", schedule="nightly"}'
        values: 0+60x80 0x10
    alert_rule_test:
      - {eval_time: 8m, alertname: WarrenerBackupFailed}
      - eval_time: 11m
        alertname: WarrenerBackupFailed
        exp_alerts:
          - exp_labels: {severity: warning, job: east, cluster_namespace: shop, cluster_name: mq, schedule: nightly}
            exp_annotations:
              summary: The last backup of a RabbitmqCluster has failed
              description: >-
                The last backup of shop/mq has failed.
                The Stalled condition of its RabbitmqBackup names the cause.
              runbook_url: docs/alerts.md#warrenerbackupfailed
      - {eval_time: 60m, alertname: WarrenerBackupOverdue}
      - eval_time: 70m
        alertname: WarrenerBackupOverdue
        exp_alerts:
          - exp_labels: {severity: warning, job: east, cluster_namespace: shop, cluster_name: mq, schedule: nightly}
            exp_annotations:
              summary: A scheduled backup is overdue
              description: The schedule nightly has owed shop/mq a proved backup for 1h 10m 0s.
              runbook_url: docs/alerts.md#warrenerbackupoverdue
      - {eval_time: 86m, alertname: WarrenerBackupFailed}
      - {eval_time: 86m, alertname: WarrenerBackupOverdue}
