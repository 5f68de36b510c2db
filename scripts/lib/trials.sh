# The steps of scripts/test that try other scripts as a user would.

# field LABEL TEXT: the word after the label, in what scripts/dev prints.
field() { awk -v label="$1" '$1 == label { print $2 }' <<<"$2"; }

fetch() { curl -sSf --noproxy '*' "$@"; }

# eventually WHAT CMD...
eventually() {
  local deadline=$((SECONDS + ${WAIT_SECONDS:-240}))
  until "${@:2}"; do
    ((SECONDS < deadline)) || die "it did not come true that $1"
    sleep 1
  done
}

# has_series PROMETHEUS_URL QUERY
has_series() { [[ $(fetch --get --data-urlencode "query=$2" "${1}api/v1/query") == *'"metric"'* ]]; }

dev() {
  local access url prometheus
  say 'scripts/dev'
  export LAB_NAME=$CLUSTER_PREFIX AMQP_PORT=25673 MANAGEMENT_PORT=25674 PROMETHEUS_PORT=25675 GRAFANA_PORT=25676
  trap 'scripts/dev down' EXIT
  access=$(scripts/dev up --monitoring)
  url=$(field Management "$access")
  scripts/dev reload
  choose_backend
  # A JVM that cannot use its class archive starts all the same, only slower.
  if [[ $WARRENER_BACKEND == lab ]]; then
    scripts/dev kubectl exec --namespace rabbitmq-system deployment/warrener -- grep -q /app/classes.jsa /proc/1/maps ||
      die 'the operator does not use its class archive'
  fi
  [[ $(fetch --user "$(field Username "$access"):$(field Password "$access")" "${url}api/nodes?columns=running" |
    grep -o '"running":true' | wc -l) -eq 3 ]] || die "$url does not show three running brokers"
  AMQP_URL=$(field AMQP "$access") java -cp "$(test_classpath)" dev.warrener.install.RoundTrip
  say 'A message went through the printed address'

  prometheus=$(field Prometheus "$access")
  scripts/dev storm 20
  eventually 'Prometheus sees one leader' has_series "$prometheus" 'sum(warrener_leader) == 1'
  eventually 'Prometheus sees three brokers' has_series "$prometheus" 'count(rabbitmq_identity_info) == 3'
  eventually 'Prometheus has seen the storm' has_series "$prometheus" \
    'min_over_time(warrener_cluster_condition{type="Ready"}[30s]) == 0'
  [[ $(fetch "${prometheus}api/v1/rules") == *WarrenerNoLeader* ]] || die 'Prometheus lacks the rules'
  say 'Prometheus has the rules, and has seen the storm'
}

registry_pid=''

# The registry listens on loopback: first here, for the push, and then with the same files in the lab, for the pulls.
release() {
  local version=0.0.1-trial registry=localhost:25677 folder=$PWD/target/release-trial
  choose_backend
  if [[ $WARRENER_BACKEND != lab ]]; then
    say "Leaving out what needs the lab: the release, since its registry is Debian's"
    return
  fi
  say 'scripts/release'
  CLUSTER_NAME=$CLUSTER_PREFIX-release
  trap '[[ -z $registry_pid ]] || kill "$registry_pid"; cluster_down' EXIT
  cluster_up nodes
  rm -rf "$folder" && mkdir -p "$folder"
  printf '%s\n' 'version: 0.1' 'log: {level: error, accesslog: {disabled: true}}' "http: {addr: '$registry'}" \
    "storage: {filesystem: {rootdirectory: '$folder/registry'}}" >"$folder/registry.yaml"
  PATH=$(debian_tool docker-registry):$PATH
  docker-registry serve "$folder/registry.yaml" >>"$folder/registry.log" 2>&1 &
  registry_pid=$!
  eventually 'the registry answers' fetch --no-show-error --output /dev/null "http://$registry/v2/"
  push_trial_base "$registry" "$folder"
  BASE_IMAGE=$registry/jre:both scripts/release --registry "$registry/trial" --push --plain-http "$version"
  [[ $(image_index "$registry" trial/warrener "$version" | jq -c '[.manifests[].platform.architecture] | sort') == \
    '["amd64","arm64"]' ]] || die 'the pushed image is not one for amd64 and arm64'
  kill "$registry_pid" && registry_pid=''

  lab_run docker-registry serve "$folder/registry.yaml" >>"$folder/registry.log" 2>&1 &
  use_tool helm kubernetes-helm "$HELM_VERSION"
  build
  export WARRENER_RELEASE=$PWD/target/release/$version WARRENER_REGISTRY=$registry/trial
  classes=(ReleaseIT)
  integration_tests e2e 1
}

image_index() { fetch --header 'Accept: application/vnd.docker.distribution.manifest.list.v2+json' "http://$1/v2/$2/manifests/$3"; }

# The lab has a JRE for this machine alone. The same files stand in for the other architecture, whose image is never run.
push_trial_base() {
  local tarball architecture
  use_tool skopeo skopeo 1.22.0
  tarball=$(lab image jre)
  for architecture in amd64 arm64; do
    mkdir "$2/$architecture" && tar -x -f "$tarball" -C "$2/$architecture"
    jq ".architecture = \"$architecture\"" "$2/$architecture/config.json" >"$2/config.json"
    mv "$2/config.json" "$2/$architecture/"
    (cd "$2/$architecture" && tar -c -f ../base.tar -- *)
    skopeo --insecure-policy copy --quiet --dest-tls-verify=false "docker-archive:$2/base.tar" "docker://$1/jre:$architecture"
    skopeo inspect --raw --tls-verify=false "docker://$1/jre:$architecture" >"$2/manifest.json"
    jq --arg architecture "$architecture" --argjson size "$(wc -c <"$2/manifest.json")" \
      --arg digest "$(skopeo manifest-digest "$2/manifest.json")" \
      '{mediaType, $size, $digest, platform: {$architecture, os: "linux"}}' "$2/manifest.json"
  done | jq --slurp '{schemaVersion: 2, mediaType: "application/vnd.docker.distribution.manifest.list.v2+json", manifests: .}' |
    fetch --request PUT --header 'Content-Type: application/vnd.docker.distribution.manifest.list.v2+json' \
      --data-binary @- "http://$1/v2/jre/manifests/both"
}
