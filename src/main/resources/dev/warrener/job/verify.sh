# shellcheck shell=sh disable=SC2034
# Checks the repository, reads every byte of this backup back, and only then stores the manifest that offers it.

can_open || explain StoreUnreachable
# A lock would be exclusive, and would keep another cluster's brokers stopped while it waits to store their data.
run BackupDamaged check --no-lock

find_snapshots "id=$ID"
printf '%s' "$MANIFEST" >/work/manifest.json

add_to_manifest() {
  jq "$@" /work/manifest.json >/work/next.json
  mv /work/next.json /work/manifest.json
}

# shellcheck disable=SC2016 # the variables are jq's
for part in $PARTS; do
  snapshot=$(jq -r --arg part "$part" 'map(select(.part == $part)) | last.snapshot // empty' /work/snapshots)
  [ "$snapshot" ] || fail BackupDamaged "The repository lacks the part $part of this backup"
  output=/dev/null
  run BackupDamaged dump --no-lock "$snapshot" /
  output=''

  run BackupDamaged ls --no-lock --json "$snapshot"
  sizes=$(jq -n 'reduce (inputs | select(.type == "file")) as $file ({};
    .[$file.path | split("/")[2]] += $file.size)' /work/output)
  add_to_manifest --arg part "$part" --arg snapshot "$snapshot" --argjson sizes "$sizes" '
    .snapshots[$part] = $snapshot | .sizeBytes += ($sizes | add) |
    .volumes |= with_entries(.value = ([.value, if $part == "definitions" then 0 else $sizes[.key] end] | max))'
done

run BackupDamaged dump --no-lock "$(snapshot_of definitions)" /backup/broker.json
# shellcheck disable=SC2016
add_to_manifest --slurpfile broker /work/output '.broker = $broker[0]'

run StoreFailed backup --quiet --retry-lock 10m --host "$HOST" --tag "$TAGS,part=manifest" \
  --stdin-filename manifest.json --stdin-from-command -- cat /work/manifest.json
jq -c '{manifest: del(.snapshots)}' /work/manifest.json | report
