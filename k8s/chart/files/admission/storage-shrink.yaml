apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: warrener-storage-shrink
spec:
  # The operator holds the size in any case; a policy that cannot be evaluated must not block an edit.
  failurePolicy: Ignore
  matchConstraints:
    resourceRules:
      - apiGroups: [rabbitmq.com]
        apiVersions: ["*"]
        resources: [rabbitmqclusters]
        operations: [UPDATE]
  # A quantity is an integer or a string. 10Gi is the default.
  variables:
    - name: before
      expression: string(oldObject.?spec.?persistence.?storage.orValue('10Gi'))
    - name: after
      expression: string(object.?spec.?persistence.?storage.orValue('10Gi'))
  validations:
    - expression: >-
        object.?spec.?persistence.?replaceVolumes.orValue(false) ||
        !quantity(variables.after).isLessThan(quantity(variables.before))
      messageExpression: >-
        'spec.persistence.storage is lowered from ' + variables.before + ' to ' + variables.after
        + ', but volumes cannot shrink: those that exist keep their size, unless spec.persistence.replaceVolumes is true'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: warrener-storage-shrink
spec:
  policyName: warrener-storage-shrink
  # Not Deny, which would block a rollback after a growth. The component ../deny-shrink changes this.
  validationActions: [Warn]
