{{- $seen := dict }}
{{- range $shard := .Values.shards | default (list dict) }}
{{- $values := mergeOverwrite (deepCopy $.Values) (omit $shard "name" "selector") }}
{{- $name := "warrener" }}
{{- $selector := dict "app.kubernetes.io/name" "warrener" }}
{{- if $shard }}
  {{- range $key := list "name" "selector" }}
    {{- $entry := printf "the %s %s" $key (get $shard $key) }}
    {{- if hasKey $seen $entry }}{{ fail (printf "shards: two have %s" $entry) }}{{ end }}
    {{- $_ := set $seen $entry true }}
  {{- end }}
  {{- /* The common digest must not win over the shard's own tag. */}}
  {{- if dig "image" "tag" "" $shard }}{{ $_ := set $values.image "digest" (dig "image" "digest" "" $shard) }}{{ end }}
  {{- $name = printf "warrener-%s" $shard.name }}
  {{- $_ := set $selector "warrener.dev/shard" $shard.name }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- include "warrener.labelsWith" (list $ $selector) | nindent 4 }}
spec:
  replicas: {{ $values.replicas }}
  {{- if $values.hostNetwork }}
  # A new pod needs the ports of an old one, unless there is a node to spare.
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  {{- end }}
  selector:
    matchLabels:
      {{- toYaml $selector | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "warrener.podLabels" $ | fromYaml) $selector ($values.podLabels | default dict) ($values.commonLabels | default dict) | toYaml | nindent 8 }}
      {{- with $values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ $values.serviceAccount.name | quote }}
      securityContext:
        {{- toYaml $values.podSecurityContext | nindent 8 }}
      {{- if $values.hostNetwork }}
      hostNetwork: true
      {{- end }}
      {{- if or $values.dnsPolicy $values.hostNetwork }}
      dnsPolicy: {{ $values.dnsPolicy | default "ClusterFirstWithHostNet" }}
      {{- end }}
      {{- range $field := list "dnsConfig" "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- with get $values $field }}
      {{- dict $field . | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      {{- with $values.imagePullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      topologySpreadConstraints:
        {{- with $values.topologySpreadConstraints }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- toYaml $selector | nindent 14 }}
        {{- end }}
      containers:
        - {{ include "warrener.container" (dict "root" $ "shard" $shard "values" $values) | indent 10 | trim }}
      volumes:
        - {name: tmp, emptyDir: {sizeLimit: 16Mi}}
        {{- with $values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- include "warrener.protection" (dict "root" $ "name" $name "selector" $selector "values" $values) }}
{{- end }}
