{{- if ne .Values.admission.storageShrink "none" }}
{{- $name := include "warrener.clusterWideName" (list . "storage-shrink") }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels:
    {{- include "warrener.labels" . | nindent 4 }}
spec:
  {{- (include "warrener.policy" (list . "storage-shrink") | fromYaml).spec | toYaml | nindent 2 }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels:
    {{- include "warrener.labels" . | nindent 4 }}
spec:
  policyName: {{ $name }}
  validationActions: [{{ title .Values.admission.storageShrink }}]
  {{- include "warrener.policyScope" . | nindent 2 }}
{{- end }}
