# For scripts/dev. It is served on 127.0.0.1 alone, so it asks for no login, and its home page is our dashboard.
apiVersion: v1
kind: ConfigMap
metadata: {name: grafana}
data:
  prometheus.yaml: |
    apiVersion: 1
    datasources:
      - {name: Prometheus, type: prometheus, url: "http://prometheus:9090", isDefault: true, jsonData: {timeInterval: 5s}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: grafana}
spec:
  selector: {matchLabels: {app: grafana}}
  template:
    metadata: {labels: {app: grafana}}
    spec:
      containers:
        - name: grafana
          image: grafana/grafana:11.6.0
          env:
            - {name: GF_AUTH_ANONYMOUS_ENABLED, value: "true"}
            - {name: GF_AUTH_ANONYMOUS_ORG_ROLE, value: Editor}
            - {name: GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH, value: /dashboards/warrener.json}
            - {name: GF_ANALYTICS_REPORTING_ENABLED, value: "false"}
          readinessProbe: {httpGet: {path: /api/health, port: 3000}, periodSeconds: 2}
          volumeMounts:
            - {name: sources, mountPath: /etc/grafana/provisioning/datasources}
            - {name: dashboards, mountPath: /dashboards}
      volumes:
        - {name: sources, configMap: {name: grafana}}
        - {name: dashboards, configMap: {name: dashboards}}
---
apiVersion: v1
kind: Service
metadata: {name: grafana}
spec:
  type: NodePort
  selector: {app: grafana}
  ports: [{port: 3000, nodePort: 30300}]
