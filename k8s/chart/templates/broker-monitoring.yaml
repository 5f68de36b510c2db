{{- $monitor := .Values.brokerMonitor | default dict }}
{{- if $monitor.enabled }}
---
# Services and not pods, since a cluster's Services have exactly one metrics port between them, and a pod may have two.
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: warrener-brokers
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "warrener.labelsWith" (list . $monitor.labels) | nindent 4 }}
spec:
  selector:
    matchLabels: {app.kubernetes.io/component: rabbitmq, app.kubernetes.io/part-of: rabbitmq}
  namespaceSelector:
    {{- with .Values.watchNamespaces }}
    matchNames: {{ toJson . }}
    {{- else }}
    any: true
    {{- end }}
  endpoints:
    {{- range $port, $scheme := dict "prometheus" "http" "prometheus-tls" "https" }}
    {{- range $job := dig "queues" true $monitor | ternary (list "rabbitmq" "rabbitmq-queues") (list "rabbitmq") }}
    - port: {{ $port }}
      scheme: {{ $scheme }}
      interval: {{ $monitor.interval | default "30s" }}
      {{- if eq $scheme "https" }}
      tlsConfig:
        {{- $monitor.tlsConfig | default (dict "insecureSkipVerify" true) | toYaml | nindent 8 }}
      {{- end }}
      relabelings:
        - {action: replace, targetLabel: job, replacement: {{ $job }}}
        - {action: replace, targetLabel: rabbitmq, sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_name]}
      {{- if eq $job "rabbitmq-queues" }}
      path: /metrics/detailed
      params: {family: [queue_coarse_metrics, queue_consumer_count]}
      metricRelabelings:
        - {action: keep, sourceLabels: [__name__], regex: rabbitmq_detailed_queue_.*}
      {{- end }}
    {{- end }}
    {{- end }}
{{- end }}
{{- if (.Values.brokerRules | default dict).enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: warrener-brokers
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "warrener.labelsWith" (list . .Values.brokerRules.labels) | nindent 4 }}
spec:
  {{- include "warrener.alertRules" (list . "broker-alerts.yaml") | nindent 2 }}
{{- end }}
