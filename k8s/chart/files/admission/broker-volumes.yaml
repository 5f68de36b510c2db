# RBAC cannot say this: the operator may touch only the volumes of brokers' claims, and may give none to another namespace.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: warrener-broker-volumes
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [persistentvolumes]
        operations: [UPDATE]
  matchConditions:
    - name: by-the-operator
      expression: request.userInfo.username.matches('^system:serviceaccount:[^:]+:warrener$')
  validations:
    - expression: >-
        [oldObject, object].all(volume, has(volume.spec.claimRef) &&
        volume.spec.claimRef.name.matches('-server-[0-9]+(-new-[0-9a-f]+)?$') &&
        volume.spec.claimRef['namespace'] == oldObject.spec.claimRef['namespace'])
      message: Warrener may change only a volume of a broker's claim, and only within its namespace
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: warrener-broker-volumes
spec:
  policyName: warrener-broker-volumes
  validationActions: [Deny]
