{{- if include "warrener.movesVolumes" . }}
{{- $name := include "warrener.clusterWideName" (list . "broker-volumes") }}
{{- if .Values.rbac.create }}
{{- $rules := "- {apiGroups: [\"\"], resources: [persistentvolumes], verbs: [list, patch]}" }}
{{- if .Values.watchNamespaces }}{{ include "warrener.grant" (dict "root" . "name" $name "rules" $rules) }}{{ end }}
{{- end }}
{{- /* A release that is told to install no policy has the right unconfined. */}}
{{- if include "warrener.protectsFromDeletion" . | or (ne .Values.admission.storageShrink "none") }}
{{- $spec := (include "warrener.policy" (list . "broker-volumes") | fromYaml).spec }}
{{- $operator := printf "system:serviceaccount:%s:%s" .Release.Namespace .Values.serviceAccount.name }}
{{- $_ := set (first $spec.matchConditions) "expression" (printf "request.userInfo.username == '%s'" $operator) }}
{{- with .Values.watchNamespaces }}
  {{- $served := dict "expression" (printf "oldObject.spec.claimRef['namespace'] in %s" (toJson .)) "message" "Warrener does not serve the namespace of this volume's claim" }}
  {{- $_ := set $spec "validations" (append $spec.validations $served) }}
{{- end }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels:
    {{- include "warrener.labels" . | nindent 4 }}
spec:
  {{- toYaml $spec | nindent 2 }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels:
    {{- include "warrener.labels" . | nindent 4 }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
{{- end }}
{{- end }}
