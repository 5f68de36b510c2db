{{/* The disruption budget and the NetworkPolicy of one Deployment. Takes root, name, selector and the shard's values. */}}
{{- define "warrener.protection" -}}
{{- $metadata := dict "name" .name "namespace" .root.Release.Namespace "labels" (include "warrener.labelsWith" (list .root .selector) | fromYaml) }}
{{- $policy := .values.networkPolicy | default dict }}
{{- if (.values.podDisruptionBudget | default dict).enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- toYaml $metadata | nindent 2 }}
spec:
  maxUnavailable: 1
  # A pod that is not ready leads nothing, and must not hold up a drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- toYaml .selector | nindent 6 }}
{{- end }}
{{- if $policy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- toYaml $metadata | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- toYaml .selector | nindent 6 }}
  policyTypes: [Ingress{{ if $policy.egress }}, Egress{{ end }}]
  ingress:
    - ports: [{port: {{ .values.ports.health }}}]
    {{- with $policy.metricsFrom }}
    - ports: [{port: {{ $.values.ports.metrics }}}]
      from:
        {{- toYaml . | nindent 8 }}
    {{- end }}
  {{- with $policy.egress }}
  egress:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
{{- end }}

{{/* Takes the root and the name of a rule file, and gives the spec of a PrometheusRule. */}}
{{- define "warrener.alertRules" -}}
{{- $rules := (first .).Files.Get (printf "files/dashboards/%s" (last .)) }}
{{- with (first .).Values.prometheusRule.runbookBaseUrl }}
{{- $rules = replace "runbook_url: " (printf "runbook_url: %s/" (trimSuffix "/" .)) $rules }}
{{- end }}
{{- $rules }}
{{- end }}
