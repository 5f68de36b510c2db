# shellcheck shell=sh
# Makes sure that the data in /old/NAME fits into /new/NAME. $SIZES gives each new volume's size as NAME=KIBIBYTES.

without_lost_and_found() { find "$1" -mindepth 1 -maxdepth 1 ! -name lost+found -exec "$2" "$3" {} +; }

for entry in $SIZES; do
  name=${entry%=*} size=${entry#*=}
  # Only what an earlier attempt at this very move has copied may be removed.
  if [ "$(without_lost_and_found "/new/$name" ls -d)" ] && [ "$(cat "/new/$name/.warrener-move" 2>/dev/null)" != "$OWNER" ]; then
    fail VolumeHasData "The new volume for the claim $name-$POD is not empty, and is left alone"
  fi
  find "/new/$name" -mindepth 1 -maxdepth 1 ! -name lost+found ! -name .warrener-move -exec rm -rf {} +
  echo "$OWNER" >"/new/$name/.warrener-move"
  # Files of a running node may go away while they are counted.
  used=$(without_lost_and_found "/old/$name" du -sk 2>/dev/null | awk '{ sum += $1 } END { print sum + 0 }')
  free=$(df -Pk "/new/$name" | awk 'NR == 2 { print $4 }')
  has="The claim $name-$POD holds $((used / 1024 + 1)) MiB"
  # A file system keeps a part of a volume for itself.
  [ $((used * 10)) -le $((size * 9)) ] ||
    fail DataDoesNotFit "$has, which is more than nine tenths of the new size, $((size / 1024)) MiB"
  [ "$name" != persistence ] || [ $((used + KEEP_FREE)) -le "$free" ] || fail DataDoesNotFit \
    "$has, and RabbitMQ blocks publishers unless $((KEEP_FREE / 1024)) MiB more are free (disk_free_limit). The new volume has $((free / 1024)) MiB"
done
