# Cases for promtool test rules. Each value is one minute.
rule_files: [../../../../../../dashboards/broker-alerts.yaml]

tests:
  - name: alarms that last, and one that passes at once
    interval: 1m
    input_series:
      - {series: 'rabbitmq_alarms_memory_used_watermark{namespace="a", rabbitmq="mq", pod="mq-server-0"}', values: 0 1 0 0 1x10}
      - {series: 'rabbitmq_alarms_free_disk_space_watermark{namespace="a", rabbitmq="mq", pod="mq-server-1"}', values: 0x3 1x10}
    alert_rule_test:
      - {eval_time: 3m, alertname: RabbitmqMemoryAlarm}
      - {eval_time: 3m, alertname: RabbitmqDiskAlarm}
      - eval_time: 8m
        alertname: RabbitmqMemoryAlarm
        exp_alerts:
          - exp_labels: {severity: critical, namespace: a, rabbitmq: mq, pod: mq-server-0}
            exp_annotations:
              summary: A broker is short of memory
              description: a/mq-server-0 has a memory alarm, which blocks every publisher of its cluster.
              runbook_url: docs/alerts.md#rabbitmqmemoryalarm
      - eval_time: 8m
        alertname: RabbitmqDiskAlarm
        exp_alerts:
          - exp_labels: {severity: critical, namespace: a, rabbitmq: mq, pod: mq-server-1}
            exp_annotations:
              summary: A broker is short of disk space
              description: a/mq-server-1 has a disk alarm, which blocks every publisher of its cluster.
              runbook_url: docs/alerts.md#rabbitmqdiskalarm

  - name: a volume that fills steadily, and one that takes a burst
    interval: 1m
    input_series:
      - {series: 'rabbitmq_disk_space_available_bytes{namespace="a", rabbitmq="mq", pod="mq-server-0"}', values: 10000-30x200}
      - {series: 'rabbitmq_disk_space_available_limit_bytes{namespace="a", rabbitmq="mq", pod="mq-server-0"}', values: 2000x200}
      - {series: 'rabbitmq_disk_space_available_bytes{namespace="a", rabbitmq="mq", pod="mq-server-1"}', values: 10000x80 8000x120}
      - {series: 'rabbitmq_disk_space_available_limit_bytes{namespace="a", rabbitmq="mq", pod="mq-server-1"}', values: 2000x200}
    alert_rule_test:
      - {eval_time: 60m, alertname: RabbitmqDiskFillingUp}
      - eval_time: 115m
        alertname: RabbitmqDiskFillingUp
        exp_alerts:
          - exp_labels: {severity: warning, namespace: a, rabbitmq: mq, pod: mq-server-0}
            exp_annotations:
              summary: A broker's volume is filling up
              description: At the rate of the last hour, a/mq-server-0 has a disk alarm within four hours.
              runbook_url: docs/alerts.md#rabbitmqdiskfillingup

  - name: a queue that has lost its consumer, a busy one, an empty one and a stream
    interval: 1m
    input_series:
      - {series: 'rabbitmq_detailed_queue_messages_ready{namespace="a", rabbitmq="mq", vhost="/", queue="left"}', values: 5x60}
      - {series: 'rabbitmq_detailed_queue_consumers{namespace="a", rabbitmq="mq", vhost="/", queue="left"}', values: 1x10 0x50}
      - {series: 'rabbitmq_detailed_queue_messages_ready{namespace="a", rabbitmq="mq", vhost="/", queue="busy"}', values: 5x60}
      - {series: 'rabbitmq_detailed_queue_consumers{namespace="a", rabbitmq="mq", vhost="/", queue="busy"}', values: 1x60}
      - {series: 'rabbitmq_detailed_queue_messages_ready{namespace="a", rabbitmq="mq", vhost="/", queue="empty"}', values: 0x60}
      - {series: 'rabbitmq_detailed_queue_consumers{namespace="a", rabbitmq="mq", vhost="/", queue="empty"}', values: 0x60}
      - {series: 'rabbitmq_detailed_queue_messages_ready{namespace="a", rabbitmq="mq", vhost="/", queue="log"}', values: 5x60}
      - {series: 'rabbitmq_detailed_queue_consumers{namespace="a", rabbitmq="mq", vhost="/", queue="log"}', values: 0x60}
      - {series: 'rabbitmq_detailed_queue_info{namespace="a", rabbitmq="mq", vhost="/", queue="log", queue_type="rabbit_stream_queue"}', values: 1x60}
    alert_rule_test:
      - {eval_time: 35m, alertname: RabbitmqQueueNotConsumed}
      - eval_time: 45m
        alertname: RabbitmqQueueNotConsumed
        exp_alerts:
          - exp_labels: {severity: warning, namespace: a, rabbitmq: mq, vhost: /, queue: left}
            exp_annotations:
              summary: A queue has messages and no consumer
              description: Queue left in vhost / of a/mq has had messages and no consumer for 30 minutes.
              runbook_url: docs/alerts.md#rabbitmqqueuenotconsumed

  - name: a broker that restarts, and then stays away
    interval: 1m
    input_series:
      - {series: 'up{job="rabbitmq", namespace="a", rabbitmq="mq", pod="mq-server-0"}', values: 1 0x4 1x5 0x20}
    alert_rule_test:
      - {eval_time: 15m, alertname: RabbitmqNotScraped}
      - eval_time: 25m
        alertname: RabbitmqNotScraped
        exp_alerts:
          - exp_labels: {severity: warning, namespace: a, rabbitmq: mq, pod: mq-server-0}
            exp_annotations:
              summary: A broker gives no metrics
              description: Prometheus cannot scrape a/mq-server-0, so no other alert about it can fire.
              runbook_url: docs/alerts.md#rabbitmqnotscraped
