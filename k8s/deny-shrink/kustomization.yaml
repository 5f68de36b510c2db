# Makes the API server refuse a lower spec.persistence.storage, instead of warning about it.
# That also refuses a rollback after a growth. In your own kustomization:
#
#   resources: [path/to/k8s]
#   components: [path/to/k8s/deny-shrink]
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target:
      kind: ValidatingAdmissionPolicyBinding
      name: warrener-storage-shrink
    patch: |
      - op: replace
        path: /spec/validationActions
        value: [Deny]
