apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - broker-volumes.yaml
  - deletion-protection.yaml
  - live-namespaces.yaml
  - storage-shrink.yaml
