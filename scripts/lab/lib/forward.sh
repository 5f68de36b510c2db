# Serves an address inside the lab on the host's loopback.

cmd_forward() {
  [[ $# == 2 && $1 =~ ^[0-9]+$ && $2 =~ ^[a-z0-9.-]+:[0-9]+$ ]] || die "usage: lab forward PORT HOST:PORT"
  local port=$1 target=$2 pid_file=$STATE/forwarders/$1
  require_up
  need socat:socat ss:iproute2
  stop_forwarder "$pid_file"
  ! is_listening "$port" || die "port $port is in use"

  # socat listens on the host and hands each connection to a second socat inside the lab.
  mkdir -p "$STATE/forwarders"
  (
    record_own_pid >"$pid_file"
    cd "$LAB_DIR"
    exec setsid socat "TCP-LISTEN:$port,bind=127.0.0.1,reuseaddr,fork" \
      "EXEC:bash lab run socat STDIO TCP\\:${target/:/\\:},nofork"
  ) </dev/null >>"$LOGS/forward.log" 2>&1 &
  retry 10 is_listening "$port" || die "cannot listen on port $port; see $LOGS/forward.log"
}

is_listening() { [[ $(ss -Hltn "sport = :$1") ]]; }
has_ended() { ! is_running "$1"; }

stop_forwarder() {
  if is_running "$1"; then
    kill -KILL -- "-$PID"
    retry 10 has_ended "$1" || die "pid $PID did not end"
  fi
  rm -f "$1"
}

stop_forwarders() {
  local pid_file
  for pid_file in "$STATE"/forwarders/*; do stop_forwarder "$pid_file"; done
}
