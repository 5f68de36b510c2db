# docs/install.md explains the choices. values.schema.json refuses a key that is not here.

# The namespaces to serve, each through a Role of its own. They must exist. Empty: all, through a ClusterRole.
watchNamespaces: []

topology:
  # Serve queues, users and the other topology kinds. Off: no rights to them, no watches, and no new CRDs.
  enabled: true

backup:
  # Serve RabbitmqBackups and their schedules. Off: no rights to them, no watches, and no new CRDs.
  enabled: true
  # For the Jobs of backups and restores. It needs restic 0.18 or later, a shell and jq.
  image:
    registry: ""
    repository: restic/restic
    tag: 0.18.1
    digest: ""

volumeMoves:
  # Grant what spec.persistence.replaceVolumes needs, which includes patching PersistentVolumes: true, false, or auto to
  # do so unless watchNamespaces is set.
  enabled: auto

crds:
  # Install the CRDs that are missing, and upgrade those of this release. None is ever deleted.
  enabled: true
  # Also take over those that something else installed. Helm then needs --take-ownership, and Helm 4 --force-conflicts.
  adopt: false

admission:
  # What the API server does when spec.persistence.storage is lowered without replaceVolumes: warn, deny or none. The
  # operator keeps the size in any case. deny also refuses a rollback after a growth.
  storageShrink: warn
  # Lets the operator hurry a namespace's deletion, with a policy that keeps it from touching any other namespace.
  # Cluster-wide installs only.
  hurryDeletedNamespaces: true
  # The policy behind spec.deletionProtection: true, false, or auto to install it unless the release has no other policy.
  deletionProtection: auto

global:
  # Replaces the registry of every image in these values, as in mirror.example.com:5000/rabbitmq.
  imageRegistry: ""

# In each image, a digest wins over the tag.
image:
  registry: ""
  repository: warrener
  tag: dev
  digest: ""
imagePullPolicy: ""
# Names of Secrets in the release's namespace.
imagePullSecrets: []

# For new clusters that name none of their own. A change restarts no broker.
brokerDefaults:
  image:
    registry: ""
    repository: rabbitmq
    tag: 4.3.4-management
    digest: ""
  userUpdaterImage:
    registry: ghcr.io
    repository: rabbitmq/default-user-credential-updater
    tag: 1.0.14
    digest: ""
  # Names of Secrets in each cluster's namespace.
  imagePullSecrets: []

# Whether new clusters' pods leave user and group IDs unset: true, false, or auto to look for OpenShift's API.
openshift: auto

# One leader, and a standby whose caches are warm.
replicas: 2

# One Deployment and one Lease for each entry. Every cluster must match exactly one selector. An entry may have its own
# replicas, image, ports, resources, nodeSelector and settings, which are merged over the common ones.
#   - {name: gold, selector: tier=gold}
#   - {name: rest, selector: tier!=gold, replicas: 1}
shards: []

# Any other flag of docs/settings.md, without its dashes.
#   log-format: json
#   allowed-privileged-overrides: [hostPath]
settings: {}

# The cluster's DNS domain, such as cluster.local, for brokers whose certificates have only the full name.
clusterDomain: ""

# The ports below must then be free on the node, and the namespace's Pod Security level must be privileged.
hostNetwork: false
# Empty: ClusterFirstWithHostNet on the host's network, and Kubernetes' default otherwise.
dnsPolicy: ""
dnsConfig: {}
ports:
  metrics: 8080
  health: 8081

# The first two need the Prometheus operator's CRDs, and usually the labels by which your Prometheus selects them.
podMonitor:
  enabled: false
  labels: {}
  interval: 30s
prometheusRule:
  enabled: false
  labels: {}
  # Where your copy of this project can be browsed. It goes before the path in each runbook_url.
  runbookBaseUrl: ""
# Scrapes the brokers of every cluster that is served, through a ServiceMonitor.
brokerMonitor:
  enabled: false
  labels: {}
  interval: 30s
  # Also each queue's messages and consumers: a few series a queue. The alert on unconsumed queues needs them.
  queues: true
  # For clusters with TLS. Empty: the certificate is not checked, since Prometheus dials pods by their addresses.
  tlsConfig: {}
# Alerts on those metrics. prometheusRule.runbookBaseUrl applies to them too.
brokerRules:
  enabled: false
  labels: {}
# A ConfigMap for Grafana's sidecar.
dashboard:
  enabled: false
  # Empty: the release's.
  namespace: ""
  labels:
    grafana_dashboard: "1"
  annotations: {}

rbac:
  create: true
  # Lets every namespace's admin, edit and view roles use the topology kinds. Read docs/tenants.md first.
  tenantRoles: false
serviceAccount:
  create: true
  name: warrener
  annotations: {}

# These requests are for up to 700 clusters or 10,000 topology resources. docs/performance.md has the sizing rule.
# The heap is half the memory limit. A CPU limit would only slow the start.
resources:
  requests:
    cpu: 100m
    memory: 256Mi
  limits:
    memory: 512Mi

# No user or group ID is named, so OpenShift can assign them. Elsewhere the image's 65532 counts.
podSecurityContext:
  runAsNonRoot: true
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]

# Lets a drain evict only one of a shard's pods at a time.
podDisruptionBudget:
  enabled: false

# For the operator's pods. A cluster's own is spec.networkPolicy.
networkPolicy:
  enabled: false
  # Who may reach the metrics port, as in a NetworkPolicy's `from`. Empty: nobody. List Prometheus, and for the
  # commands that ask the operator, the API server's addresses.
  metricsFrom: []
  # Empty: the operator may connect anywhere. It needs DNS, the API server, the brokers, and any Vault.
  egress: []

# For every object of the release. They replace none of the chart's own.
commonLabels: {}
podLabels: {}
podAnnotations: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
# Empty: each shard's pods prefer different nodes.
topologySpreadConstraints: []
# As in a pod: for a proxy, or an authority that the operator should trust.
extraEnv: []
extraVolumes: []
extraVolumeMounts: []
