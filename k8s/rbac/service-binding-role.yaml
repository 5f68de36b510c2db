# A Service Binding controller gathers its rights by this label, and then finds the Secret in status.binding.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rabbitmq-cluster-service-binding-role
  labels:
    servicebinding.io/controller: "true"
rules:
  - apiGroups: [rabbitmq.com]
    resources: [rabbitmqclusters]
    verbs: [get, list, watch]
