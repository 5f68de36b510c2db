# Carries out spec.deletionProtection. The clusters themselves are the parameters, so it needs no running operator.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: warrener-deletion-protection
spec:
  # Otherwise no claim or namespace at all could be deleted while the CRD is missing.
  failurePolicy: Ignore
  paramKind: {apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster}
  matchConstraints:
    resourceRules:
      - apiGroups: [rabbitmq.com]
        apiVersions: ["*"]
        resources: [rabbitmqclusters]
        operations: [DELETE]
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [namespaces, persistentvolumeclaims]
        operations: [DELETE]
  variables:
    # A cluster is judged as it is stored, since the parameters come from a cache.
    - name: cluster
      expression: "request.resource.resource == 'rabbitmqclusters' ? oldObject : params"
    - name: holdsItsData
      expression: >-
        request.resource.resource != 'persistentvolumeclaims' ||
        (oldObject.metadata.name.matches('-' + params.metadata.name + '-server-[0-9]+$') &&
        oldObject.metadata.?labels[?'app.kubernetes.io/name'].orValue(params.metadata.name) == params.metadata.name &&
        oldObject.metadata.?annotations[?'warrener.dev/allow-deletion'].orValue('') != 'true')
  validations:
    - expression: "!variables.cluster.?spec.?deletionProtection.orValue(false) || !variables.holdsItsData"
      reason: Forbidden
      messageExpression: >-
        'RabbitmqCluster ' + variables.cluster.metadata.name + ' has spec.deletionProtection, and this would delete its data.'
        + ' To lift that: kubectl patch rabbitmqcluster ' + variables.cluster.metadata.name
        + ' -n ' + variables.cluster.metadata.namespace + ' --type merge -p \'{"spec":{"deletionProtection":false}}\''
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: warrener-deletion-protection
spec:
  policyName: warrener-deletion-protection
  validationActions: [Deny]
  # With no namespace named, these are the clusters in the namespace of the request.
  paramRef: {selector: {}, parameterNotFoundAction: Allow}
