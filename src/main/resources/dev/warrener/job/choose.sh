# shellcheck shell=sh
# Finds the backup that $BACKUP names for the cluster $CLUSTER, and fetches its definitions and credentials.

# shellcheck disable=SC2034 # restic.sh reads it
limit=120

ask() { jq -r --arg cluster "$CLUSTER" "$1" /work/snapshots; }

# shellcheck disable=SC2016 # the variables are jq's
if [ "$BACKUP" = latest ]; then
  filter=part=manifest
  [ "$CONTENTS" != Everything ] || filter=$filter,contents=Everything
  find_snapshots "$filter"
  ! said '^Ignoring|could not load snapshots' ||
    fail BackupDamaged 'A snapshot cannot be read, and it may be the latest. Set spec.restore.backup to an ID'
  own='map(select(.cluster == $cluster))'
  if [ "$(ask length)" = 0 ]; then
    fail BackupNotFound "The repository has no proved backup${CONTENTS:+ for the contents $CONTENTS}"
  elif [ "$(ask "$own | length")" = 0 ]; then
    [ "$(ask 'unique_by(.cluster) | length')" = 1 ] || fail AmbiguousBackup \
      "The repository has backups of several other clusters. Set spec.restore.backup to an ID, such as $(
        ask 'group_by(.cluster)[:5] | map(last | "\(.id) of \(.cluster)") | join(" or ")')"
    BACKUP=$(ask last.id)
  else
    BACKUP=$(ask "$own | last.id")
    with_messages=$(ask "$own"' | map(select(.contents == "Everything")) | last.id // empty')
    [ "$CONTENTS" ] || [ "${with_messages:-$BACKUP}" = "$BACKUP" ] || fail AmbiguousBackup \
      "The latest backup, $BACKUP, has no messages, and the older $with_messages has. Set spec.restore.contents to Definitions or to Everything"
  fi
fi

read_manifest "$BACKUP"
# A later format may have other parts. The operator refuses it on the strength of the report.
if [ "$(jq .format /work/manifest.json)" = 1 ]; then
  run BackupDamaged restore --no-lock --exclude-xattr '*' "$(snapshot_of definitions):/backup" --target /backup
fi
jq -c '{manifest: del(.snapshots)}' /work/manifest.json | report
