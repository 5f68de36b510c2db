{{- if include "warrener.patchesNamespaces" . }}
{{- $spec := (include "warrener.policy" (list . "live-namespaces") | fromYaml).spec }}
{{- $operator := printf "system:serviceaccount:%s:%s" .Release.Namespace .Values.serviceAccount.name }}
{{- $_ := set (first $spec.matchConditions) "expression" (printf "request.userInfo.username == '%s'" $operator) }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: warrener-live-namespaces
  labels:
    {{- include "warrener.labels" . | nindent 4 }}
spec:
  {{- toYaml $spec | nindent 2 }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: warrener-live-namespaces
  labels:
    {{- include "warrener.labels" . | nindent 4 }}
spec:
  policyName: warrener-live-namespaces
  validationActions: [Deny]
{{- end }}
