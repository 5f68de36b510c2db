# The test cluster. A back end defines these functions for the cluster called $CLUSTER_NAME:
#
#   cluster_up MODE                 start it, unless it runs. MODE is `nodes`, `controllers` for an API server and its
#                                   controllers, or `bare` for an API server alone. The last two have no route out
#   cluster_down                    end it, with all that it runs and publishes
#   cluster_run CMD...              run CMD where pods and Services are reachable, with KUBECONFIG, WARRENER_AUDIT_LOG
#                                   and kubectl, and with the folders in $TEST_PATH first on the PATH
#   cluster_platform                the conda platform of what cluster_run runs
#   cluster_prometheus              print a folder that has prometheus and promtool for that platform
#   cluster_kubectl ARG...
#   cluster_load_operator           build the operator's image and import it
#   cluster_publish PORT NODE_PORT  serve a NodePort on 127.0.0.1:PORT

source scripts/lib/tools.sh
source scripts/lib/lab.sh
source scripts/lib/k3s.sh

TEST_PATH=''

docker_answers() {
  local endpoint
  endpoint=$(docker context inspect --format '{{.Endpoints.docker.Host}}' 2>/dev/null) || return 1
  [[ $endpoint != unix://* || -S ${endpoint#unix://} ]] && docker info >/dev/null 2>&1
}

# choose_backend [MODE]: without nodes, the lab needs no root.
choose_backend() {
  if [[ ${WARRENER_BACKEND:-} ]]; then
    [[ $WARRENER_BACKEND == k3s || $WARRENER_BACKEND == lab ]] || die "WARRENER_BACKEND is k3s or lab, not $WARRENER_BACKEND"
  elif docker_answers; then
    WARRENER_BACKEND=k3s
  elif lab_can_run "${1:-nodes}"; then
    WARRENER_BACKEND=lab
  else
    die 'no cluster can run here. Install and start Docker, or run as root on Debian 12 with cgroup v1.'
  fi
}

cluster_up() { "${WARRENER_BACKEND}_up" "$@"; }
cluster_down() { "${WARRENER_BACKEND}_down"; }
cluster_run() { "${WARRENER_BACKEND}_run" "$@"; }
cluster_platform() { "${WARRENER_BACKEND}_platform"; }
cluster_prometheus() { "${WARRENER_BACKEND}_prometheus"; }
cluster_kubectl() { "${WARRENER_BACKEND}_kubectl" "$@"; }
cluster_load_operator() { "${WARRENER_BACKEND}_load_operator"; }
cluster_publish() { "${WARRENER_BACKEND}_publish" "$@"; }
