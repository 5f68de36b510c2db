{{- if include "warrener.protectsFromDeletion" . }}
{{- $name := include "warrener.clusterWideName" (list . "deletion-protection") }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels:
    {{- include "warrener.labels" . | nindent 4 }}
spec:
  {{- (include "warrener.policy" (list . "deletion-protection") | fromYaml).spec | toYaml | nindent 2 }}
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
  paramRef: {selector: {}, parameterNotFoundAction: Allow}
  {{- include "warrener.policyScope" . | nindent 2 }}
{{- end }}
