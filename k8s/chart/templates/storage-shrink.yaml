{{- if ne .Values.admission.storageShrink "none" }}
{{- $name := "warrener-storage-shrink" }}
{{- if .Values.watchNamespaces }}{{ $name = printf "%s-%s" $name .Release.Namespace }}{{ end }}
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
  {{- with .Values.watchNamespaces }}
  matchResources:
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: In, values: {{ toJson . }}}
  {{- end }}
{{- end }}
