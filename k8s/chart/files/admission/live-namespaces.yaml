# RBAC cannot say this: the operator may touch a namespace only while that is being deleted.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: warrener-live-namespaces
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [namespaces]
        operations: [UPDATE]
  matchConditions:
    - name: by-the-operator
      expression: request.userInfo.username.matches('^system:serviceaccount:[^:]+:warrener$')
  validations:
    - expression: has(oldObject.metadata.deletionTimestamp)
      message: Warrener may change only a namespace that is being deleted
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: warrener-live-namespaces
spec:
  policyName: warrener-live-namespaces
  validationActions: [Deny]
