{{- /* The rules and the dashboard have templates of their own, so they are read as files and never evaluated. */}}
{{- if .Values.podMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: warrener
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "warrener.labelsWith" (list . .Values.podMonitor.labels) | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "warrener.podLabels" . | nindent 6 }}
  podMetricsEndpoints:
    - port: metrics
      interval: {{ .Values.podMonitor.interval }}
      {{- if .Values.shards }}
      # The alerts expect one leader in each job.
      relabelings:
        - action: replace
          sourceLabels: [__meta_kubernetes_pod_label_warrener_dev_shard]
          targetLabel: job
          replacement: {{ printf "%s/warrener-$1" .Release.Namespace | quote }}
      {{- end }}
{{- end }}
{{- if .Values.prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: warrener
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "warrener.labelsWith" (list . .Values.prometheusRule.labels) | nindent 4 }}
spec:
  {{- include "warrener.alertRules" (list . "alerts.yaml") | nindent 2 }}
{{- end }}
{{- if .Values.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: warrener-dashboard
  namespace: {{ .Values.dashboard.namespace | default .Release.Namespace | quote }}
  labels:
    {{- include "warrener.labelsWith" (list . .Values.dashboard.labels) | nindent 4 }}
  {{- with .Values.dashboard.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
data:
  {{- (.Files.Glob "files/dashboards/*.json").AsConfig | nindent 2 }}
{{- end }}
