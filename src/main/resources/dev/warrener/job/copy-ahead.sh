# shellcheck shell=sh disable=SC2154
# Copies the volumes of a running node, so that little is left to copy once it has stopped.

for _ in 1 2 3; do
  began=$(date +%s)
  # The status 3 means that files went away meanwhile, as they do on a running node.
  store_volumes ahead --retry-lock 10m || [ "$status" = 3 ] || explain StoreFailed
  [ $(($(date +%s) - began)) -gt 10 ] || break
done
