# shellcheck shell=sh
# Copies a stopped node's volumes from /old to /new, and compares every file of the copy with its original.

checksums() (
  cd "$1" || exit
  find . -path ./lost+found -prune -o -path ./.warrener-move -o -type f -exec cksum {} + -o -print >"$2.unsorted"
  sort "$2.unsorted" | cksum >"$2"
)

for old in /old/*; do
  new=/new/${old##*/}
  for entry in "$old"/* "$old"/.[!.]*; do
    case ${entry##*/} in lost+found | .warrener-move) continue ;; esac
    [ ! -e "$entry" ] || cp -a "$entry" "$new/" 2>/work/errors ||
      fail CopyFailed "$(head -n 2 /work/errors)"
  done
  sync -f "$new"
  checksums "$old" /work/old &
  checksums "$new" /work/new
  wait $!
  [ "$(cat /work/old)" = "$(cat /work/new)" ] || fail CopyFailed "The copy of ${old##*/}-$POD differs from the original"
done
