{{- /* Templates, because Helm never upgrades what is in a chart's crds folder. */}}
{{- $held := (include "warrener.crds" . | fromJson).held }}
{{- range $file := $held }}
---
{{ regexReplaceAllLiteral "(?m)^metadata:" ($.Files.Get $file) (include "warrener.crdMetadata" $) }}
{{- end }}
{{- if $held }}
---
# Tells the next upgrade which CRDs this revision holds.
apiVersion: v1
kind: ConfigMap
metadata:
  name: warrener-crds
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "warrener.labels" . | nindent 4 }}
data:
  held: |
    {{- keys $held | sortAlpha | join "\n" | nindent 4 }}
{{- end }}
