apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: rabbitmq-system
resources:
  - namespace.yaml
  - crds/rabbitmq.com_rabbitmqclusters.yaml
  - rbac/service-account.yaml
  - rbac/cluster-role.yaml
  - rbac/leader-election-role.yaml
  - rbac/bindings.yaml
  - rbac/service-binding-role.yaml
  - admission
  - deployment.yaml
labels:
  - pairs:
      app.kubernetes.io/name: warrener
      app.kubernetes.io/component: rabbitmq-operator
      app.kubernetes.io/part-of: rabbitmq
