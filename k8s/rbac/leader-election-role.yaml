apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: warrener-leader-election
rules:
  # A create cannot be limited to a name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [warrener-leader]
    verbs: [get, update]
