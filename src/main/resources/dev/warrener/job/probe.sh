# shellcheck shell=sh
# Makes sure that one node's volumes hold no data but that of an earlier attempt at this restore, and empties them.

entries() { find "$1" -mindepth 1 -maxdepth 1 ! -name lost+found ! -name .used ! -name '.warrener-*'; }

# Every broker's pod leaves .used behind. So data without it, and with this cluster's mark, is from an earlier attempt.
used=$(find /volumes -mindepth 2 -maxdepth 2 -name .used)
for volume in /volumes/*; do
  if [ "$(entries "$volume")" ] && { [ "$used" ] || [ "$(cat "$volume/.warrener-restore" 2>/dev/null)" != "$OWNER" ]; }; then
    fail VolumeHasData "The claim ${volume##*/}-$POD holds data, which a restore never overwrites"
  fi
done

for volume in /volumes/*; do
  find "$volume" -mindepth 1 -maxdepth 1 ! -name lost+found ! -name .warrener-restore -exec rm -rf {} +
done
