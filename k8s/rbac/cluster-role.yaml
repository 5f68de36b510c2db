# The tests run the operator under this role, so a missing right fails them.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: warrener
rules:
  - apiGroups: [rabbitmq.com]
    resources: [rabbitmqclusters]
    verbs: [get, list, watch, patch]
  - apiGroups: [rabbitmq.com]
    resources: [rabbitmqclusters/status]
    verbs: [patch]
  # Some clusters demand this of whoever sets blockOwnerDeletion on a child.
  - apiGroups: [rabbitmq.com]
    resources: [rabbitmqclusters/finalizers]
    verbs: [update]

  - apiGroups: [""]
    resources: [configmaps, secrets, serviceaccounts, services]
    verbs: [get, list, watch, create, patch, update]
  # To remove a cluster's internal Service, once spec.service.ports has no use for it.
  - apiGroups: [""]
    resources: [services]
    verbs: [delete]
  # For spec.networkPolicy. Optional.
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get, list, watch, create, patch, update, delete]
  - apiGroups: [apps]
    resources: [statefulsets]
    verbs: [get, list, watch, create, patch, update, delete]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch, create, patch, update, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [roles, rolebindings]
    verbs: [get, list, watch, create, patch, update, delete]

  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch, patch, delete]
  # An exec over a WebSocket is a get, and newer API servers ask for create as well.
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [get, create]
  # To say why a broker cannot boot. Optional.
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [get, list, watch, create, patch, delete]
  # Jobs carry the data of backups, restores and volume moves.
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [list, create, delete]
  # To bind a claim's name to the copy of its volume. Optional; ../admission confines the patch to brokers' volumes.
  - apiGroups: [""]
    resources: [persistentvolumes]
    verbs: [list, patch]
  - apiGroups: [""]
    resources: [events]
    verbs: [list, watch, create]
  # To tell that a cluster is going with its namespace, and to speed that up. Optional; ../admission confines the patch
  # to namespaces that are being deleted.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, patch]
  # Never used: the brokers' Role grants it, and nobody may grant a right that they lack.
  - apiGroups: [""]
    resources: [endpoints]
    verbs: [get]
  # To notice an upstream operator that still runs, or the webhooks that it left. Optional.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, list, watch]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    verbs: [get, list]
  # To tell an upstream operator from a tenant's Lease of the same name. Without these, any such Lease stops the operator.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings]
    verbs: [list]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    verbs: [get]

  # These can go with --backup=false. It creates and deletes only the backups of schedules.
  - apiGroups: [warrener.dev]
    resources: [rabbitmqbackups]
    verbs: [get, list, watch, create, delete]
  - apiGroups: [warrener.dev]
    resources: [rabbitmqbackupschedules]
    verbs: [get, list, watch]
  - apiGroups: [warrener.dev]
    resources: [rabbitmqbackups/status, rabbitmqbackupschedules/status]
    verbs: [patch]

  # The rest is for messaging topology, and can go with --topology=false.
  - apiGroups: [rabbitmq.com]
    resources:
      - bindings
      - exchanges
      - federations
      - operatorpolicies
      - permissions
      - policies
      - queues
      - schemareplications
      - shovels
      - superstreams
      - topicpermissions
      - users
      - vhosts
    verbs: [get, list, watch, patch]
  - apiGroups: [rabbitmq.com]
    resources:
      - bindings/status
      - exchanges/status
      - federations/status
      - operatorpolicies/status
      - permissions/status
      - policies/status
      - queues/status
      - schemareplications/status
      - shovels/status
      - superstreams/status
      - topicpermissions/status
      - users/status
      - vhosts/status
    verbs: [patch]
  # A SuperStream's parts. It deletes only those that an edit has outdated before they reached a broker.
  - apiGroups: [rabbitmq.com]
    resources: [bindings, exchanges, queues]
    verbs: [create, delete]
  # Some clusters demand this of whoever gives an existing object an owner.
  - apiGroups: [rabbitmq.com]
    resources: [permissions, topicpermissions]
    verbs: [delete]
