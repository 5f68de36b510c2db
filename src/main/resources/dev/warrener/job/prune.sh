# shellcheck shell=sh
# Forgets this backup's copies of the running nodes. With $KEEP, also removes the older backups of its schedule.

# forget JQ_CONDITION
forget() {
  jq -r --arg oldest "$oldest" --arg id "$ID" --argjson kept "$kept" ".[] | select($1) | .snapshot" \
    /work/snapshots >/work/unwanted
  # shellcheck disable=SC2046 # the IDs are words
  [ ! -s /work/unwanted ] || run StoreFailed forget --retry-lock 1m $(cat /work/unwanted)
}

oldest='' kept='[]'
if [ "${KEEP:-}" ]; then
  find_snapshots "$SERIES"
  # The backup that has just been proved is kept, whatever the clocks say of the others.
  kept=$(jq -c --arg id "$ID" --argjson keep "$KEEP" \
    '[.[] | select(.part == "manifest" and .id < $id) | .id] | unique + [$id] | .[-$keep:]' /work/snapshots)
  oldest=$(echo "$kept" | jq -r first)
  # The manifests go first, so that a backup is never offered with a part missing.
  # shellcheck disable=SC2016 # the variables are jq's
  forget '.part == "manifest" and .id < $oldest'
else
  find_snapshots "id=$ID"
fi
# shellcheck disable=SC2016
forget '.part != "manifest" and (.part == "ahead" and .id == $id or (.id < $id and (.id | IN($kept[]) | not)))'
if [ "$oldest" ]; then
  run StoreFailed prune --retry-lock 1m
  jq -nc --arg oldest "$oldest" '{oldestKept: $oldest}' | report
fi
