# shellcheck shell=sh
# Restores one node's volumes, which probe.sh has found empty.

# shellcheck disable=SC2034 # restic.sh reads it
limit=120
read_manifest "$ID"
for volume in /volumes/*; do
  echo "$OWNER" >"$volume/.warrener-restore"
  if ! try restore --no-lock --exclude-xattr '*' "$(snapshot_of "$PART"):$volume" --target "$volume"; then
    ! said 'no space left' || fail VolumeTooSmall "The claim ${volume##*/}-$POD is full"
    explain BackupDamaged
  fi
  sync -f "$volume"
done
