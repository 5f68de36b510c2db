{{- if .Values.rbac.create }}
{{- include "warrener.grant" (dict "root" . "name" "warrener-leader-election" "namespace" .Release.Namespace "rules" (include "warrener.leaseRules" .)) }}
{{- range .Values.watchNamespaces | default (list "") }}
{{- include "warrener.grant" (dict "root" $ "name" "warrener" "namespace" . "rules" (include "warrener.rules" $)) }}
{{- end }}
{{- if not .Values.watchNamespaces }}
---
# A Service Binding controller gathers its rights by this label. The name is not that of upstream's role, which stays
# behind after a takeover and would make Helm refuse the install.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: warrener-service-binding
  labels:
    {{- include "warrener.labels" . | nindent 4 }}
    servicebinding.io/controller: "true"
rules:
  - {apiGroups: [rabbitmq.com], resources: [rabbitmqclusters], verbs: [get, list, watch]}
{{- end }}
{{- end }}
