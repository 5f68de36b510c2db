# shellcheck shell=sh disable=SC2154
# Stores the definitions, in a repository that it initialises if there is none.

if ! can_open; then
  [ "$status" = 10 ] || explain StoreUnreachable
  run StoreFailed init
fi
# This removes only the locks of processes that have been dead for half an hour.
run StoreFailed unlock
run StoreFailed backup --quiet --retry-lock 10m --host "$HOST" --tag "$TAGS,part=definitions" /backup
