# k3s in Docker as a back end of cluster.sh. Testcontainers starts it: see K3s.java.

k3s_container() { echo "warrener-$CLUSTER_NAME"; }
k3s_files() { echo "$PWD/target/k3s/$CLUSTER_NAME"; }
k3s_exists() { [[ $(docker ps --all --quiet --filter "name=^$(k3s_container)\$") ]]; }
k3s_is_running() { [[ $(docker ps --quiet --filter "name=^$(k3s_container)\$") ]]; }

k3s_up() {
  ! k3s_is_running || return 0
  k3s_down
  # Reuse is what keeps Testcontainers from removing the container when this JVM ends.
  TESTCONTAINERS_REUSE_ENABLE=true java -cp "$(test_classpath)" dev.warrener.testing.K3s \
    "$(k3s_container)" "$(k3s_files)" "${PUBLISHED_PORTS[@]}"
}

k3s_down() {
  ! k3s_exists || docker rm --force --volumes "$(k3s_container)" >/dev/null
  rm -rf "$(k3s_files)"
}

# Pod and Service addresses are reachable only from the node's network, so CMD runs in a container that shares it.
k3s_run() {
  docker run --rm --init --network "container:$(k3s_container)" --volumes-from "$(k3s_container):ro" \
    --volume "$PWD:$PWD" --volume "$HOME/.m2:$HOME/.m2:ro" --workdir "$PWD" \
    ${UPSTREAM_DIR:+--volume "$UPSTREAM_DIR:$UPSTREAM_DIR:ro" --env UPSTREAM_DIR} \
    ${WARRENER_JAR:+--volume "$WARRENER_JAR:$WARRENER_JAR:ro" --env WARRENER_JAR} \
    --env=SCENARIO_{SEEDS,STEPS,VERSION,REPLAY,BOUND_SECONDS} \
    --env KUBECONFIG="$(k3s_files)/kubeconfig" --env WARRENER_AUDIT_LOG=/var/log/audit.log \
    maven:3-eclipse-temurin-17 "$@"
}

# K3s.java mounts the project at the same path, so that -f and -k find their files.
k3s_kubectl() { docker exec --interactive --workdir "$PWD" "$(k3s_container)" kubectl "$@"; }

k3s_load_operator() {
  build_image -Djib.from.platforms="linux/$(docker version --format '{{.Server.Arch}}')"
  docker exec --interactive "$(k3s_container)" ctr --namespace k8s.io images import - <target/jib-image.tar
}

# Docker publishes ports only when it creates a container, so k3s_up has done it.
k3s_publish() { :; }
