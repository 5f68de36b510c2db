{{/*
Objects are not named after the release. So Helm itself refuses a second operator for the same namespaces, and can take
over an install that was made with kubectl apply -k.
*/}}

{{/* Network policies and PodMonitors written for RabbitMQ's operators select the component. */}}
{{- define "warrener.podLabels" -}}
app.kubernetes.io/name: warrener
app.kubernetes.io/component: rabbitmq-operator
app.kubernetes.io/part-of: rabbitmq
{{- end }}

{{- define "warrener.labels" -}}
{{ include "warrener.labelsWith" (list . dict) }}
{{- end }}

{{- define "warrener.ownLabels" -}}
{{ include "warrener.podLabels" . }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* Takes the root and the user's labels. */}}
{{- define "warrener.labelsWith" -}}
{{ include "warrener.withCommonLabels" (list (first .) (merge (include "warrener.ownLabels" (first .) | fromYaml) (last . | default dict))) }}
{{- end }}

{{/* Takes the root and labels, which win over the common ones. */}}
{{- define "warrener.withCommonLabels" -}}
{{ merge (last .) ((first .).Values.commonLabels | default dict) | toYaml }}
{{- end }}

{{/* Helm reads every number of a values file as a float, and would print a million as 1e+06. */}}
{{- define "warrener.text" -}}
{{- if kindIs "float64" . }}{{ int64 . }}{{ else if kindIs "slice" . }}{{ join "," . }}{{ else }}{{ . }}{{ end }}
{{- end }}

{{/* Takes the root and an image. A repository may begin with its registry, which is then the one to replace. */}}
{{- define "warrener.image" -}}
{{- $image := last . }}
{{- $registry := (first .).Values.global.imageRegistry | default $image.registry }}
{{- $name := $image.repository }}
{{- if $registry }}
  {{- $name = printf "%s/%s" (trimSuffix "/" $registry) (regexReplaceAll "^([^/]*[.:][^/]*|localhost)/" $name "") }}
{{- end }}
{{- if $image.digest }}{{ $name }}@{{ $image.digest }}{{ else }}{{ $name }}:{{ include "warrener.text" $image.tag }}{{ end }}
{{- end }}

{{- define "warrener.subjects" -}}
subjects:
  - kind: ServiceAccount
    name: {{ .Values.serviceAccount.name | quote }}
    namespace: {{ .Release.Namespace | quote }}
{{- end }}

{{/* Not empty if the operator gets the right to patch namespaces, and so needs the policy that confines it. */}}
{{- define "warrener.patchesNamespaces" -}}
{{- if and .Values.admission.hurryDeletedNamespaces (not .Values.watchNamespaces) }}true{{ end }}
{{- end }}

{{/*
Each of these is not empty if the feature is on. They read their values with defaults, since helm upgrade --reuse-values
leaves out those that an earlier chart did not have.
*/}}
{{- define "warrener.backsUp" -}}
{{- if dig "enabled" true (.Values.backup | default dict) }}true{{ end }}
{{- end }}

{{- define "warrener.movesVolumes" -}}
{{- $value := dig "enabled" "auto" (.Values.volumeMoves | default dict) }}
{{- if eq (toString $value) "auto" | ternary (empty .Values.watchNamespaces) $value }}true{{ end }}
{{- end }}

{{- define "warrener.protectsFromDeletion" -}}
{{- $value := dig "deletionProtection" "auto" .Values.admission }}
{{- $hasPolicies := or (ne .Values.admission.storageShrink "none") (include "warrener.patchesNamespaces" .) }}
{{- if eq (toString $value) "auto" | ternary $hasPolicies $value }}true{{ end }}
{{- end }}

{{/* Several confined releases can be in one Kubernetes cluster, so their cluster-wide objects need names of their own. */}}
{{- define "warrener.clusterWideName" -}}
warrener-{{ last . }}{{ if (first .).Values.watchNamespaces }}-{{ (first .).Release.Namespace }}{{ end }}
{{- end }}

{{/* Confines the binding of a policy to the namespaces that the release serves. */}}
{{- define "warrener.policyScope" -}}
{{- with .Values.watchNamespaces -}}
matchResources:
  namespaceSelector:
    matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: In, values: {{ toJson . }}}
{{- end }}
{{- end }}

{{/* Takes the root and the name of a file in k8s/admission, and gives its first document. */}}
{{- define "warrener.policy" -}}
{{ (first .).Files.Get (printf "files/admission/%s.yaml" (last .)) | splitList "\n---" | first }}
{{- end }}
