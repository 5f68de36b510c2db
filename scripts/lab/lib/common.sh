# Paths, addresses and small functions that every other part uses.

LAB_HOME=$(readlink -m "${LAB_HOME:-${XDG_CACHE_HOME:-$HOME/.cache}/rabbitmq-lab}")
LAB_NAME=${LAB_NAME:-default}
export LAB_HOME LAB_NAME

STATE=$LAB_HOME/state/$LAB_NAME
DATA=$STATE/data # removed by `down`
LOGS=$STATE/logs # kept until the next `up`
PKI=$DATA/pki

# These addresses exist only inside the lab's own network namespace.
HUB_IP=10.200.0.1 # API server, DNS, and the pods' gateway
LAB_CIDR=10.200.0.0/16
SERVICE_CIDR=10.96.0.0/16
API_SERVICE_IP=10.96.0.1
node_ip() { echo "10.200.0.$((10 + $1))"; }
pod_prefix() { echo "10.200.$((1 + $1))"; }

say() { echo "lab: $*" >&2; }
die() { say "$*"; exit 1; }
lab() { bash "$LAB_DIR/lab" "$@"; }

[[ $LAB_NAME =~ ^[a-z0-9][a-z0-9-]*$ ]] || die "LAB_NAME may hold only a-z, 0-9 and '-'"
[[ $LAB_HOME =~ ^[A-Za-z0-9_./@+-]+$ ]] || die "LAB_HOME may hold only letters, digits and _./@+-"

# retry SECONDS CMD...: repeats CMD until it succeeds; fails when the time is up.
retry() {
  local deadline=$((SECONDS + $1))
  shift
  until "$@"; do
    ((SECONDS < deadline)) || return 1
    sleep "${RETRY_PAUSE:-0.1}"
  done
}

# daemon NAME CMD...: starts CMD in the background. The kernel kills it when this shell dies.
DAEMONS=()
daemon() {
  setpriv --pdeathsig KILL "${@:2}" >>"$LOGS/$1.log" 2>&1 &
  DAEMONS[$!]=$1
}

# A daemon that ends takes the lab with it, so that a broken lab is never half up.
exit_if_a_daemon_ended() {
  local pid
  for pid in "${!DAEMONS[@]}"; do
    kill -0 "$pid" 2>/dev/null && continue
    tail -n 5 "$LOGS/${DAEMONS[pid]}.log" >&2
    die "${DAEMONS[pid]} ended; see $LOGS/${DAEMONS[pid]}.log"
  done
}

wait_for_daemons() {
  while exit_if_a_daemon_ended; do wait -n || true; done
}

# await WHAT CMD...: one step of the start-up.
await() {
  retry 120 probe "${@:2}" || die "gave up waiting for $1"
  say "$1: ready at ${SECONDS}s"
}
probe() { exit_if_a_daemon_ended && "$@" >/dev/null 2>&1; }

# api USER PATH [CURL_ARG...]: one API request. Far cheaper than kubectl in a loop.
api() { curl -qsSf --noproxy '*' --config "$PKI/$1.curl" "${@:3}" "$API_URL$2"; }

# cached PATH CMD...: unless PATH is complete, makes it by running CMD PATH, under a lock.
cached() {
  local path=$1
  [[ -e $path && -e $path.done ]] && return
  mkdir -p "$(dirname "$path")"
  (
    flock 9
    [[ -e $path && -e $path.done ]] && exit
    rm -rf "$path" "$path.done"
    "${@:2}" "$path" >&2
    touch "$path.done"
  ) 9>"$path.lock"
}

# quietly CMD...: shows CMD's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) || die "$1 failed:"$'\n'"$output"
}
