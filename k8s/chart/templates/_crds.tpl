{{/*
Sorts the CRDs, as JSON: "held" are those that this revision holds, by name, with their files; "foreign" are those that
it needs but leaves to whoever installed them, since Helm would otherwise refuse the whole install.
*/}}
{{- define "warrener.crds" -}}
{{- $held := dict }}
{{- $foreign := list }}
{{- $record := lookup "v1" "ConfigMap" .Release.Namespace "warrener-crds" }}
{{- $heldBefore := dig "data" "held" "" $record | splitList "\n" }}
{{- $files := .Files.Glob "files/crds/*.yaml" }}
{{- range $file, $_ := $files }}
  {{- $parts := base $file | trimSuffix ".yaml" | splitList "_" }}
  {{- $plural := last $parts }}
  {{- $name := printf "%s.%s" $plural (first $parts) }}
  {{- if or $.Values.crds.enabled (has $name $heldBefore) }}
    {{- $live := lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" $name }}
    {{- $notes := dig "metadata" "annotations" dict $live }}
    {{- $ours := and (eq (get $notes "meta.helm.sh/release-name") $.Release.Name) (eq (get $notes "meta.helm.sh/release-namespace") $.Release.Namespace) }}
    {{- $needed := or $.Values.topology.enabled (eq $plural "rabbitmqclusters") }}
    {{- if eq (first $parts) "warrener.dev" }}{{ $needed = include "warrener.backsUp" $ }}{{ end }}
    {{- /* Helm deletes what leaves a release unless the live object says keep, and a kubectl replace removes that. */}}
    {{- $unguarded := and $live (has $name $heldBefore) (ne (get $notes "helm.sh/resource-policy") "keep") }}
    {{- $free := or (not $live) $.Values.crds.adopt }}
    {{- if or $unguarded (and $.Values.crds.enabled (or $ours (and $needed $free))) }}
      {{- $_ := set $held $name $file }}
    {{- else if and $.Values.crds.enabled $needed }}
      {{- $foreign = append $foreign $name }}
    {{- end }}
  {{- end }}
{{- end }}
{{- dict "held" $held "foreign" $foreign | toJson }}
{{- end }}

{{- define "warrener.crdMetadata" -}}
metadata:
  labels:
    {{- include "warrener.withCommonLabels" (list . (include "warrener.podLabels" . | fromYaml)) | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
{{- end }}
