# shellcheck shell=sh
# Runs the Erlang in $PROGRAM on a broker.

export HOME=/work
umask 077

use_clusters_cookie() { cat /cookie/.erlang.cookie >/work/.erlang.cookie; }

# evaluate NODE REASON: the program names its own failures, in /work/failure. The reason is for not reaching the node.
evaluate() {
  if ! rabbitmqctl --node "$1" eval "$PROGRAM" </dev/null >/work/output 2>&1; then
    fail "$2" "rabbitmqctl has no answer from $1: $(grep -Em1 '^Error|^ *\* (unable|TCP)' /work/output | cut -c1-200)"
  fi
  [ ! -e /work/failure ] || fail "$(head -n 1 /work/failure)" "$(tail -n +2 /work/failure)"
}
