{{/* Takes root, shard, and values: the release's, with the shard's own merged in. */}}
{{- define "warrener.container" -}}
{{- $values := .values }}
name: operator
image: {{ include "warrener.image" (list .root $values.image) | quote }}
{{- with $values.imagePullPolicy }}
imagePullPolicy: {{ . }}
{{- end }}
args:
  {{- include "warrener.args" . | nindent 2 }}
env:
  - {name: OPERATOR_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
  - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
  - name: DEFAULT_RABBITMQ_IMAGE
    value: {{ include "warrener.image" (list .root $values.brokerDefaults.image) | quote }}
  - name: DEFAULT_USER_UPDATER_IMAGE
    value: {{ include "warrener.image" (list .root $values.brokerDefaults.userUpdaterImage) | quote }}
  {{- with $values.brokerDefaults.imagePullSecrets }}
  - {name: DEFAULT_IMAGE_PULL_SECRETS, value: {{ join "," . | quote }}}
  {{- end }}
  {{- with $values.watchNamespaces }}
  - {name: OPERATOR_SCOPE_NAMESPACE, value: {{ join "," . | quote }}}
  {{- end }}
  {{- if not $values.topology.enabled }}
  - {name: ENABLE_TOPOLOGY, value: "false"}
  {{- end }}
  {{- if not (include "warrener.backsUp" .root) }}
  - {name: BACKUP, value: "false"}
  {{- end }}
  {{- $restic := dig "image" dict ($values.backup | default dict) | default (dict "repository" "restic/restic" "tag" "0.18.1") }}
  - name: BACKUP_IMAGE
    value: {{ include "warrener.image" (list .root $restic) | quote }}
  {{- if include "warrener.onOpenShift" (dict "Capabilities" .root.Capabilities "Values" $values) }}
  - {name: OPENSHIFT, value: "true"}
  {{- end }}
  {{- with $values.clusterDomain }}
  - {name: MESSAGING_DOMAIN_NAME, value: {{ trimAll "." . | printf ".%s" | quote }}}
  {{- end }}
  {{- with .shard }}
  - {name: SHARD_NAME, value: {{ quote .name }}}
  - {name: SHARD_SELECTOR, value: {{ quote .selector }}}
  {{- end }}
  {{- with $values.extraEnv }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
ports:
  - {name: metrics, containerPort: {{ $values.ports.metrics }}}
  - {name: health, containerPort: {{ $values.ports.health }}}
startupProbe: {httpGet: {path: /healthz, port: health}, periodSeconds: 2, timeoutSeconds: 5, failureThreshold: 60}
livenessProbe: {httpGet: {path: /healthz, port: health}, timeoutSeconds: 5}
readinessProbe: {httpGet: {path: /readyz, port: health}, periodSeconds: 5, timeoutSeconds: 5}
resources:
  {{- toYaml $values.resources | nindent 2 }}
securityContext:
  {{- toYaml $values.securityContext | nindent 2 }}
volumeMounts:
  - {name: tmp, mountPath: /tmp}
  {{- with $values.extraVolumeMounts }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}

{{/* The operator would refuse a misspelt flag too, but only once its pods had been replaced. */}}
{{- define "warrener.args" -}}
- --leader-elect=true
- --metrics-bind-address=0.0.0.0:{{ .values.ports.metrics }}
- --health-probe-bind-address=0.0.0.0:{{ .values.ports.health }}
{{- $setBy := include "warrener.flagsWithValues" . | fromYaml }}
{{- $known := .root.Files.Lines "settings.txt" }}
{{- range $flag, $value := .values.settings }}
  {{- if not (has $flag $known) }}
    {{- fail (printf "settings.%s is not a flag of the operator. docs/settings.md lists them" $flag) }}
  {{- end }}
  {{- with get $setBy $flag }}
    {{- fail (printf "settings.%s is set by the chart: use %s" $flag .) }}
  {{- end }}
- {{ printf "--%s=%s" $flag (include "warrener.text" $value | replace "$" "$$") | quote }}
{{- end }}
{{- end }}

{{/* Rights, ports and probes follow these values, and would not follow the flag. */}}
{{- define "warrener.flagsWithValues" -}}
operator-namespace: helm --namespace
operator-scope-namespace: watchNamespaces
leader-elect: replicas
shard-name: shards
shard-selector: shards
topology: topology.enabled
enable-topology: topology.enabled
backup: backup.enabled
metrics-bind-address: ports.metrics
health-probe-bind-address: ports.health
{{- end }}
