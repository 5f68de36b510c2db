# Health rules for Argo CD, as a patch of its ConfigMap. docs/gitops.md says how to apply them.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
  # A key of its own cannot have a wildcard, so these are in the older form.
  resource.customizations: |
    "rabbitmq.com/*":
      health.lua: &health |
        local status = obj.status or {}
        local conditions = {}
        for _, condition in ipairs(status.conditions or {}) do
          conditions[condition.type] = condition
        end
        local ready = conditions.Ready or {}
        local stalled = conditions.Stalled or {}

        if ready.status == nil or (status.observedGeneration or 0) < obj.metadata.generation then
          return {status = "Progressing", message = "Waiting for the operator to take up the spec"}
        elseif ready.reason == "Paused" then
          return {status = "Suspended", message = ready.message}
        elseif stalled.status == "True" then
          return {status = "Degraded", message = stalled.message}
        elseif ready.status == "True" then
          return {status = "Healthy", message = ready.message}
        end
        return {status = "Progressing", message = ready.message}
    "warrener.dev/*":
      health.lua: *health
