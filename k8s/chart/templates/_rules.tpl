{{/* The rights in each namespace that is served. k8s/rbac/cluster-role.yaml says what the unusual ones are for. */}}
{{- define "warrener.rules" -}}
- {apiGroups: [rabbitmq.com], resources: [rabbitmqclusters], verbs: [get, list, watch, patch]}
- {apiGroups: [rabbitmq.com], resources: [rabbitmqclusters/status], verbs: [patch]}
- {apiGroups: [rabbitmq.com], resources: [rabbitmqclusters/finalizers], verbs: [update]}
- apiGroups: [""]
  resources: [configmaps, secrets, serviceaccounts, services]
  verbs: [get, list, watch, create, patch, update]
- {apiGroups: [""], resources: [services], verbs: [delete]}
- {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [get, list, watch, create, patch, update, delete]}
- {apiGroups: [apps], resources: [statefulsets], verbs: [get, list, watch, create, patch, update, delete]}
- {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [get, list, watch, create, patch, update, delete]}
- apiGroups: [rbac.authorization.k8s.io]
  resources: [roles, rolebindings]
  verbs: [get, list, watch, create, patch, update, delete]
- {apiGroups: [""], resources: [pods], verbs: [get, list, watch, patch, delete]}
- {apiGroups: [""], resources: [pods/exec], verbs: [get, create]}
- {apiGroups: [""], resources: [pods/log], verbs: [get]}
{{- if or (include "warrener.backsUp" .) (include "warrener.movesVolumes" .) }}
- {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [batch], resources: [jobs], verbs: [list, create, delete]}
{{- else }}
- {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [list, watch, patch]}
{{- end }}
{{- if and (include "warrener.movesVolumes" .) (not .Values.watchNamespaces) }}
- {apiGroups: [""], resources: [persistentvolumes], verbs: [list, patch]}
{{- end }}
- {apiGroups: [""], resources: [events], verbs: [list, watch, create]}
- {apiGroups: [""], resources: [namespaces], verbs: [get{{ if include "warrener.patchesNamespaces" . }}, patch{{ end }}]}
- {apiGroups: [""], resources: [endpoints], verbs: [get]}
{{- if not .Values.watchNamespaces }}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, list, watch]}
- apiGroups: [admissionregistration.k8s.io]
  resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
  verbs: [get, list]
- {apiGroups: [rbac.authorization.k8s.io], resources: [clusterrolebindings], verbs: [list]}
- {apiGroups: [rbac.authorization.k8s.io], resources: [clusterroles], verbs: [get]}
{{- end }}
{{- /* There, whoever changes the owner of an object must have the right to delete it. */}}
{{- if include "warrener.onOpenShift" . }}
- {apiGroups: [""], resources: [configmaps, persistentvolumeclaims, secrets, serviceaccounts, services], verbs: [delete]}
{{- end }}
{{- if include "warrener.backsUp" . }}
- {apiGroups: [warrener.dev], resources: [rabbitmqbackups], verbs: [get, list, watch, create, delete]}
- {apiGroups: [warrener.dev], resources: [rabbitmqbackupschedules], verbs: [get, list, watch]}
- {apiGroups: [warrener.dev], resources: [rabbitmqbackups/status, rabbitmqbackupschedules/status], verbs: [patch]}
{{- end }}
{{- if .Values.topology.enabled }}
{{- $kinds := list }}
{{- range $file, $_ := .Files.Glob "files/crds/rabbitmq.com_*.yaml" }}
  {{- $kinds = append $kinds (base $file | trimPrefix "rabbitmq.com_" | trimSuffix ".yaml") }}
{{- end }}
{{- $kinds = without $kinds "rabbitmqclusters" }}
- apiGroups: [rabbitmq.com]
  resources:
    {{- range $kinds }}
    - {{ . }}
    {{- end }}
  verbs: [get, list, watch, patch]
- apiGroups: [rabbitmq.com]
  resources:
    {{- range $kinds }}
    - {{ . }}/status
    {{- end }}
  verbs: [patch]
- {apiGroups: [rabbitmq.com], resources: [bindings, exchanges, queues], verbs: [create, delete]}
- {apiGroups: [rabbitmq.com], resources: [permissions, topicpermissions], verbs: [delete]}
{{- end }}
{{- end }}

{{/* Not empty on OpenShift. */}}
{{- define "warrener.onOpenShift" -}}
{{- $found := .Capabilities.APIVersions.Has "security.openshift.io/v1" }}
{{- if eq (toString .Values.openshift) "auto" | ternary $found .Values.openshift }}true{{ end }}
{{- end }}

{{/* A role and its binding to the operator. Takes root, name, rules, and a namespace unless it is cluster-wide. */}}
{{- define "warrener.grant" -}}
{{- $kind := empty .namespace | ternary "ClusterRole" "Role" }}
{{- $metadata := dict "name" .name "labels" (include "warrener.labels" .root | fromYaml) }}
{{- with .namespace }}{{ $_ := set $metadata "namespace" . }}{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  {{- toYaml $metadata | nindent 2 }}
rules:
  {{- .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  {{- toYaml $metadata | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ .name }}
{{ include "warrener.subjects" .root }}
{{- end }}

{{/* A create cannot be limited to a name. Shards list the Leases, to check that each cluster has one shard. */}}
{{- define "warrener.leaseRules" -}}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create{{ if .Values.shards }}, list{{ end }}]}
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames:
    {{- range .Values.shards }}
    - warrener-leader-{{ .name }}
    {{- else }}
    - warrener-leader
    {{- end }}
  verbs: [get, update]
{{- end }}
