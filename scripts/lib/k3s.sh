# k3s in Docker as a back end of cluster.sh. It uses only the docker command, and so whichever context that has.

K3S_IMAGE=rancher/k3s:v1.34.3-k3s1
K3S_DNS=10.43.0.10
TEST_IMAGE=maven:3-eclipse-temurin-17
PROMETHEUS_IMAGE=prom/prometheus:v2.42.0
# The variables that the tests read.
TEST_VARIABLES='^(WARRENER_.*|SCENARIO_.*|.*_SEED|WAIT_SECONDS|TOPOLOGY_BROKER|UPSTREAM_DIR|RECORD_RELEASE)$'

k3s_container() { echo "warrener-$CLUSTER_NAME"; }
k3s_files() { echo "$PWD/target/k3s/$CLUSTER_NAME"; }
k3s_exists() { [[ $(docker ps --all --quiet --filter "name=^$(k3s_container)\$") ]]; }
k3s_is_running() { [[ $(docker ps --quiet --filter "name=^$(k3s_container)\$") ]]; }
k3s_architecture() { docker version --format '{{.Server.Arch}}'; }
k3s_platform() { conda_platform Linux "$(k3s_architecture)"; }

k3s_up() {
  local options=() ports
  if k3s_is_running; then
    for ports in "${PUBLISHED_PORTS[@]}"; do
      docker port "$(k3s_container)" "${ports#*:}" >/dev/null 2>&1 ||
        die "the cluster was started without port ${ports%:*}, which Docker cannot add. Take the cluster down first"
    done
    k3s_write_files
    return
  fi
  k3s_down
  [[ $1 == nodes ]] || options=(--network none)
  for ports in "${PUBLISHED_PORTS[@]}"; do options+=(--publish "127.0.0.1:$ports"); done
  # In a cgroup namespace of its own, one kubelet does not take another's pods for leftovers.
  docker run --detach --name "$(k3s_container)" --privileged --cgroupns private --tmpfs /run --tmpfs /var/run \
    --volume "$PWD:$PWD:ro" --workdir "$PWD" --entrypoint sh "${options[@]}" \
    "$K3S_IMAGE" scripts/k3s/start "$1" >/dev/null
  k3s_await "$1"
  k3s_write_files
}

k3s_write_files() {
  mkdir -p "$(k3s_files)"
  docker exec "$(k3s_container)" cat /etc/rancher/k3s/k3s.yaml >"$(k3s_files)/kubeconfig"
  printf '%s\n' "nameserver $K3S_DNS" 'search svc.cluster.local cluster.local' 'options ndots:5' >"$(k3s_files)/resolv.conf"
}

k3s_await() {
  local deadline=$((SECONDS + 300)) check=(get namespace default)
  [[ $1 != nodes ]] || check=(--namespace kube-system rollout status deployment/coredns --timeout 10s)
  until k3s_kubectl "${check[@]}" </dev/null >/dev/null 2>&1; do
    if ((SECONDS > deadline)) || ! k3s_is_running; then
      docker logs --tail 30 "$(k3s_container)" >&2
      die 'k3s did not start'
    fi
    sleep 1
  done
}

k3s_down() {
  local runners
  runners=$(docker ps --quiet --filter "label=dev.warrener.runs-in=$CLUSTER_NAME")
  [[ -z $runners ]] || xargs docker rm --force <<<"$runners" >/dev/null
  ! k3s_exists || docker rm --force --volumes "$(k3s_container)" >/dev/null
  rm -rf "$(k3s_files)"
}

# Pod and Service addresses are reachable only from the node's network, so CMD runs in a container that shares it.
# Folders have the same paths in it as here, and it runs as this user, who can then delete what it writes.
k3s_run() {
  local options=() name path kubectl
  kubectl=$(k3s_client)
  for name in $(env | cut -d = -f 1 | grep -E "$TEST_VARIABLES"); do options+=(--env "$name"); done
  for path in "$TOOLS" "$(maven_repository)" "${UPSTREAM_DIR:-}" "${WARRENER_JAR:-}"; do
    [[ -z $path ]] || options+=(--volume "$path:$path:ro")
  done
  # shellcheck disable=SC2016 # The container's shell expands these.
  docker run --rm --init --user "$(id -u):$(id -g)" --label "dev.warrener.runs-in=$CLUSTER_NAME" \
    --network "container:$(k3s_container)" --volumes-from "$(k3s_container):ro" \
    --volume "$(k3s_files)/resolv.conf:/etc/resolv.conf:ro" --volume "$PWD/target:$PWD/target" --workdir "$PWD" \
    --env HOME=/tmp --env KUBECONFIG="$(k3s_files)/kubeconfig" --env WARRENER_AUDIT_LOG=/var/log/audit.log \
    "${options[@]}" --entrypoint sh "$TEST_IMAGE" -c 'PATH=$0:$PATH exec "$@"' "${TEST_PATH:+$TEST_PATH:}${kubectl%/*}" "$@"
}

k3s_client() { conda_tool kubectl kubernetes-client "$KUBECTL_VERSION" "$(k3s_platform)"; }

# Maven's settings may have moved it from ~/.m2.
maven_repository() { tr : '\n' <target/test-classpath | sed -n 's|/io/fabric8/kubernetes-client/.*||p'; }

k3s_prometheus() {
  local folder container
  folder=$TOOLS/prometheus-${PROMETHEUS_IMAGE##*:}-$(k3s_platform)
  if [[ ! -e $folder/promtool ]]; then
    say "Fetching $PROMETHEUS_IMAGE"
    mkdir -p "$folder"
    container=$(docker create "$PROMETHEUS_IMAGE") || exit
    docker cp "$container:/bin/prometheus" "$folder/" >&2 && docker cp "$container:/bin/promtool" "$folder/" >&2
    docker rm --volumes "$container" >/dev/null
  fi
  [[ -e $folder/promtool ]] || die "cannot copy promtool out of $PROMETHEUS_IMAGE"
  echo "$folder"
}

# The project has the same path in the container, so that -f and -k find their files.
k3s_kubectl() { docker exec --interactive --workdir "$PWD" "$(k3s_container)" kubectl "$@"; }

k3s_load_operator() {
  build_image -Djib.from.platforms="linux/$(k3s_architecture)"
  docker exec --interactive "$(k3s_container)" ctr --namespace k8s.io images import - <target/jib-image.tar
}

# Docker publishes ports only when it creates a container, so k3s_up has done it.
k3s_publish() { :; }
