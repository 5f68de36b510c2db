# up, run, status, down, and the supervisor: the one process whose death ends the lab.

# Prints the line that is_running reads. /proc must be the host's.
record_own_pid() {
  local stat
  read -ra stat </proc/self/stat
  echo "${stat[0]} ${stat[21]}"
}

# is_running PID_FILE: sets PID. The start time is compared too, so that a reused pid is never signalled.
is_running() {
  local started
  [[ -s $1 ]] && read -r PID started <"$1" &&
    [[ $(awk '$3 != "Z" { print $22 }' "/proc/$PID/stat" 2>/dev/null) == "$started" ]]
}

is_up() { is_running "$STATE/pid"; }
is_ready() { is_up && [[ -e $STATE/ready ]]; }

# Sets MODE, NODES and API_URL.
load_settings() {
  # shellcheck source=/dev/null
  source "$STATE/settings"
}

require_up() {
  is_ready || die "not up; run 'lab up' (logs: $LOGS)"
  load_settings
}

lock_state() {
  mkdir -p "$LAB_HOME/state"
  exec 8>"$STATE.lock"
  flock 8
}

cmd_up() {
  local api_only='' controllers='' nodes='' mode=full
  while (($#)); do
    case $1 in
      --api-only) api_only=1 ;;
      --controllers) controllers=1 ;;
      --nodes) [[ ${2:-} =~ ^[1-5]$ ]] || die "--nodes takes 1 to 5"; nodes=$2; shift ;;
      *) die "unknown option: $1" ;;
    esac
    shift
  done
  if [[ $api_only ]]; then
    [[ -z $nodes ]] || die "--api-only has no nodes"
    mode=api${controllers:++controllers} nodes=0
  fi
  nodes=${nodes:-1}

  lock_state
  if is_ready; then
    load_settings
    [[ $MODE == "$mode" && $NODES == "$nodes" ]] ||
      die "already up as '$MODE' with $NODES node(s); run 'lab down' or set another LAB_NAME"
  else
    MODE=$mode NODES=$nodes
    start
  fi
  echo "$STATE/kubeconfig"
}

start() {
  local launcher=(unshare --net --mount --pid --fork --kill-child) launched
  ((EUID == 0)) || launcher+=(--user --map-root-user)
  [[ $MODE != full ]] || require_sandbox_support
  need_api_tools
  if [[ $MODE == full ]]; then
    need_node_tools
    cached "$IMAGES/pause.tar" build_pause
  fi

  stop
  rm -rf "$STATE"
  mkdir -m 700 "$STATE"
  mkdir -p "$PKI" "$LOGS"
  API_URL=https://127.0.0.1:6443
  [[ $MODE != full ]] || API_URL=https://$HUB_IP:6443
  declare -p MODE NODES API_URL | sed 's/^declare -- //' >"$STATE/settings"

  # An empty environment keeps proxy settings and the like away from the daemons.
  env -i -C / PATH="$PATH" HOME="$DATA" LAB_HOME="$LAB_HOME" LAB_NAME="$LAB_NAME" ${GOGC:+GOGC="$GOGC"} \
    setsid "${launcher[@]}" bash "$LAB_DIR/lab" _supervise </dev/null >"$LOGS/lab.log" 2>&1 8>&- &
  launched=$!
  until [[ -e $STATE/ready ]]; do
    if ! kill -0 "$launched" 2>/dev/null; then
      cat "$LOGS/lab.log" >&2
      stop
      die "did not come up; logs are in $LOGS"
    fi
    sleep 0.1
  done
  say "up in ${SECONDS}s"
}

supervise() {
  record_own_pid >"$STATE/pid"
  load_settings
  umask 022

  enter_namespaces
  [[ $MODE != full ]] || enter_sandbox
  start_api
  [[ $MODE == api ]] || start_controllers
  [[ $MODE != full ]] || start_cluster
  [[ $MODE == api ]] || await controllers api lab /api/v1/namespaces/default/serviceaccounts/default
  mkfifo "$DATA/doorbell"
  exec 7<>"$DATA/doorbell"
  touch "$STATE/ready"
  while exit_if_a_daemon_ended; do
    read -r -u 7 &
    wait -n || true
    [[ -e $DATA/restart-api ]] || continue
    restart_api_server
    rm "$DATA/restart-api"
  done
}

cmd_run() {
  local enter=(--net --mount --pid)
  (($#)) || die "run what?"
  require_up
  export KUBECONFIG=$STATE/kubeconfig
  ((EUID == 0)) || enter+=(--user --preserve-credentials)
  unset http_proxy https_proxy all_proxy HTTP_PROXY HTTPS_PROXY ALL_PROXY
  # nsenter forks and forwards no signals; pdeathsig makes killing `lab run` stop CMD too.
  exec nsenter --target "$PID" "${enter[@]}" --wdns="$PWD" setpriv --pdeathsig TERM -- "$@"
}

cmd_status() {
  require_up
  echo "mode:       $MODE, $NODES node(s)"
  echo "pid:        $PID"
  echo "server:     $API_URL"
  echo "kubeconfig: $STATE/kubeconfig"
  echo "logs:       $LOGS"
  echo "audit log:  $LOGS/audit.log"
}

cmd_down() {
  lock_state
  stop
}

stop() {
  stop_forwarders
  if is_up; then
    kill -KILL "$PID"
    retry 60 all_ended || die "pid $PID did not end"
  fi
  remove_cgroups
  rm -rf "$DATA" "$STATE"/{pid,ready,kubeconfig}
}

# A namespace's pid 1 ends last.
all_ended() { ! is_up; }
