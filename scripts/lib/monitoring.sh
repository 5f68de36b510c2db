# Prometheus and Grafana for scripts/dev, with the project's rules and dashboard.

PROMETHEUS_PORT=${PROMETHEUS_PORT:-9090}
GRAFANA_PORT=${GRAFANA_PORT:-3000}
# Each is a port of the host and a nodePort that scripts/monitoring pins.
MONITORING_PORTS=("$PROMETHEUS_PORT:30090" "$GRAFANA_PORT:30300")
has_grafana=''

monitoring() { cluster_kubectl --namespace monitoring "$@"; }

deploy_monitoring() {
  say 'Deploying Prometheus'
  [[ $WARRENER_BACKEND != lab ]] || lab_has_image prometheus: || lab image prometheus >/dev/null
  cluster_kubectl apply --filename scripts/monitoring/prometheus.yaml >/dev/null
  monitoring create configmap dashboards --dry-run=client --output yaml --from-file dashboards/alerts.yaml \
    --from-file dashboards/broker-alerts.yaml --from-file dashboards/warrener.json | monitoring apply --filename - >/dev/null
  # Prometheus reads the rules only when it starts.
  monitoring rollout restart deployment/prometheus >/dev/null
  monitoring rollout status deployment/prometheus --timeout 180s >&2
  cluster_publish "$PROMETHEUS_PORT" 30090
  deploy_grafana
}

deploy_grafana() {
  if [[ $WARRENER_BACKEND == lab ]]; then
    say 'Leaving out Grafana, since the lab pulls no images'
    return
  fi
  say 'Deploying Grafana'
  monitoring apply --filename scripts/monitoring/grafana.yaml >/dev/null
  if monitoring rollout status deployment/grafana --timeout 300s >&2; then
    cluster_publish "$GRAFANA_PORT" 30300
    has_grafana=1
  else
    say 'Leaving out Grafana, which has not started; see: scripts/dev kubectl -n monitoring describe pods'
  fi
}

show_monitoring() {
  echo "  Prometheus  http://127.0.0.1:$PROMETHEUS_PORT/"
  if [[ $has_grafana ]]; then
    echo "  Grafana     http://127.0.0.1:$GRAFANA_PORT/"
  else
    echo '              A Grafana of your own can import dashboards/warrener.json, with that as its data source.'
  fi
}
