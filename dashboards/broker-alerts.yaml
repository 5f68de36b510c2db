# Prometheus rules for the brokers. They need the labels namespace, pod and rabbitmq, which is the cluster's name, as
# the chart's brokerMonitor gives them. Each runbook_url is relative to the project's root.
groups:
  - name: rabbitmq
    rules:
      - alert: RabbitmqMemoryAlarm
        expr: max by (namespace, rabbitmq, pod) (rabbitmq_alarms_memory_used_watermark) == 1
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: A broker is short of memory
          description: '{{ $labels.namespace }}/{{ $labels.pod }} has a memory alarm, which blocks every publisher of its cluster.'
          runbook_url: docs/alerts.md#rabbitmqmemoryalarm

      - alert: RabbitmqDiskAlarm
        expr: max by (namespace, rabbitmq, pod) (rabbitmq_alarms_free_disk_space_watermark) == 1
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: A broker is short of disk space
          description: '{{ $labels.namespace }}/{{ $labels.pod }} has a disk alarm, which blocks every publisher of its cluster.'
          runbook_url: docs/alerts.md#rabbitmqdiskalarm

      # A trend alone would fire at each burst into an empty volume, so the free space must be low already.
      - alert: RabbitmqDiskFillingUp
        expr: |
          min by (namespace, rabbitmq, pod) (predict_linear(rabbitmq_disk_space_available_bytes[1h], 4 * 3600))
          < max by (namespace, rabbitmq, pod) (rabbitmq_disk_space_available_limit_bytes)
          and min by (namespace, rabbitmq, pod) (rabbitmq_disk_space_available_bytes)
          < 0.75 * max by (namespace, rabbitmq, pod) (max_over_time(rabbitmq_disk_space_available_bytes[1d]))
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A broker's volume is filling up
          description: 'At the rate of the last hour, {{ $labels.namespace }}/{{ $labels.pod }} has a disk alarm within four hours.'
          runbook_url: docs/alerts.md#rabbitmqdiskfillingup

      # A stream keeps its messages whether or not they are read.
      - alert: RabbitmqQueueNotConsumed
        expr: |
          max by (namespace, rabbitmq, vhost, queue) (rabbitmq_detailed_queue_messages_ready) > 0
          and max by (namespace, rabbitmq, vhost, queue) (rabbitmq_detailed_queue_consumers) == 0
          unless on (namespace, rabbitmq, vhost, queue) rabbitmq_detailed_queue_info{queue_type=~".*stream.*"}
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: A queue has messages and no consumer
          description: >-
            Queue {{ $labels.queue }} in vhost {{ $labels.vhost }} of {{ $labels.namespace }}/{{ $labels.rabbitmq }}
            has had messages and no consumer for 30 minutes.
          runbook_url: docs/alerts.md#rabbitmqqueuenotconsumed

      - alert: RabbitmqNotScraped
        expr: max by (namespace, rabbitmq, pod) (up{job="rabbitmq"}) == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A broker gives no metrics
          description: 'Prometheus cannot scrape {{ $labels.namespace }}/{{ $labels.pod }}, so no other alert about it can fire.'
          runbook_url: docs/alerts.md#rabbitmqnotscraped
