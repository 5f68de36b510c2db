# shellcheck shell=sh
# Every container's script begins with this. A container ends with a JSON report or with "Reason: message".
set -eu

fail() {
  printf '%s: %s\n' "$1" "$2" | tee /dev/termination-log >&2
  exit 1
}

report() { tee /dev/termination-log; }
