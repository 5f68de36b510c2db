# shellcheck shell=sh
# Copies the volumes of a node once its broker has written to $MARKER that the whole cluster is stopped.

is_stopped() { [ "$(cat "$MARKER" 2>/dev/null)" = "$ID stopped" ]; }

until is_stopped; do sleep 0.2; done
store_volumes "$PART" --retry-lock 10s || explain StoreFailed

changed=$(find /volumes -name lost+found -prune -o -newer "$MARKER" ! -name '*.log' -print | head -n 1)
if [ "$changed" ] || ! is_stopped; then
  fail BrokerStarted 'The broker started while its volume was being copied'
fi
