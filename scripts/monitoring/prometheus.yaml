# For scripts/dev. It scrapes the operator and the example's brokers, with the labels that the chart's monitors give.
# It finds them through DNS, since Debian's Prometheus, which the lab runs, cannot ask Kubernetes.
apiVersion: v1
kind: Namespace
metadata: {name: monitoring}
---
apiVersion: v1
kind: Service
metadata: {name: dev-metrics, namespace: rabbitmq-system}
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: warrener}
  ports: [{name: metrics, port: 8080}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: prometheus, namespace: monitoring}
data:
  prometheus.yaml: |
    global: {scrape_interval: 5s, evaluation_interval: 5s}
    rule_files: [/dashboards/*.yaml]
    scrape_configs:
      - job_name: rabbitmq-system/warrener
        dns_sd_configs: [{names: [_metrics._tcp.dev-metrics.rabbitmq-system.svc.cluster.local], refresh_interval: 5s}]
        relabel_configs:
          - {source_labels: [__address__], regex: '([^.]+).*', target_label: pod}
          - {replacement: rabbitmq-system, target_label: namespace}
      - job_name: rabbitmq
        dns_sd_configs: &nodes [{names: [_epmd._tcp.three-nodes-nodes.default.svc.cluster.local], refresh_interval: 5s}]
        relabel_configs: &brokers
          - {source_labels: [__address__], regex: '(.+):4369', replacement: '$1:15692', target_label: __address__}
          - {source_labels: [__address__], regex: '([^.]+).*', target_label: pod}
          - {replacement: default, target_label: namespace}
          - {replacement: three-nodes, target_label: rabbitmq}
      - job_name: rabbitmq-queues
        metrics_path: /metrics/detailed
        params: {family: [queue_coarse_metrics, queue_consumer_count]}
        dns_sd_configs: *nodes
        relabel_configs: *brokers
        metric_relabel_configs: [{action: keep, source_labels: [__name__], regex: rabbitmq_detailed_queue_.*}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: prometheus, namespace: monitoring}
spec:
  selector: {matchLabels: {app: prometheus}}
  template:
    metadata: {labels: {app: prometheus}}
    spec:
      containers:
        - name: prometheus
          image: prom/prometheus:v2.42.0
          args: [--config.file=/config/prometheus.yaml, --storage.tsdb.path=/data]
          readinessProbe: {httpGet: {path: /-/ready, port: 9090}, periodSeconds: 2}
          volumeMounts:
            - {name: config, mountPath: /config}
            - {name: dashboards, mountPath: /dashboards}
            - {name: data, mountPath: /data}
      volumes:
        - {name: config, configMap: {name: prometheus}}
        - {name: dashboards, configMap: {name: dashboards}}
        - {name: data, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata: {name: prometheus, namespace: monitoring}
spec:
  type: NodePort
  selector: {app: prometheus}
  ports: [{port: 9090, nodePort: 30090}]
