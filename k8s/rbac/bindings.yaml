apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: warrener
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: warrener
subjects:
  - kind: ServiceAccount
    name: warrener
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: warrener-leader-election
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: warrener-leader-election
subjects:
  - kind: ServiceAccount
    name: warrener
