# shellcheck shell=sh
# Calls to restic. The format of the repository is in docs/backup.md.

# Editors and `echo | base64` add line breaks, spaces and a byte order mark that nobody means. A password keeps its spaces.
mark=$(printf '\357\273\277')
for name in $(env | sed -En 's/^((RESTIC|AWS|AZURE|GOOGLE|B2|OS)_[A-Z0-9_]+)=.*/\1/p'); do
  value=$(jq -nj --arg name "$name" 'env[$name]' | tr -d '\r')
  value=${value#"$mark"}
  [ "$name" = RESTIC_PASSWORD ] || value=$(printf '%s' "$value" | sed -E 's/^[[:space:]]+|[[:space:]]+$//g')
  export "$name=$value"
done
# restic would take this one for a filter, and find none of the snapshots.
unset RESTIC_HOST
export HOME=/work TMPDIR=/work RESTIC_CACHE_DIR=/work/cache

# restic keeps asking for a bucket that does not exist, although its init would make one.
no_bucket='bucket does(n.t| not) exist|ContainerNotFound'

# try ARG...: runs restic, with its output in $output. A store that keeps failing would be tried for 15 minutes, so
# restic is stopped once its pauses have grown to 20 s. A store that drops packets gives no error to go by, so a script
# can give its first call a time limit, in $limit.
try() {
  : >/work/errors
  timeout "${limit:-604800}" restic ${NO_PASSWORD:+--insecure-no-password} "$@" >"${output:-/work/output}" 2>/work/errors &
  restic=$!
  limit=''
  {
    until said "retrying after ([2-9][0-9](\.[0-9]+)?s|[0-9]+m[0-9])|$no_bucket"; do sleep 1; done
    kill "$restic"
  } &
  watcher=$!
  status=0
  wait "$restic" || status=$?
  kill "$watcher" 2>/dev/null || true
  if [ "$status" != 0 ] && said "$no_bucket"; then status=10; fi
  return "$status"
}

said() { grep -Eiq "$1" /work/errors; }

# explain REASON: fails with the cause of the last call's failure, or with that reason if the cause is not known.
explain() {
  reason=$1
  # restic would quote the address, in pieces, and that may hold a password.
  ! said 'parsing repository' ||
    fail InvalidRepository 'RESTIC_REPOSITORY cannot be parsed. Correct it, and percent-encode any password in it'
  if [ "$status" = 12 ]; then
    reason=WrongPassword
  elif [ "$status" = 11 ]; then
    reason=RepositoryLocked
  elif [ "$status" = 10 ]; then
    reason=NoRepository
  elif said 'no space left|quota|minimum free|insufficient storage'; then
    reason=StoreFull
  elif said 'access denied|access key|signature|forbidden|unauthorized|permission denied|read-only file system'; then
    reason=StoreAccessDenied
  elif said 'dial tcp|connection re(fused|set)|timeout|x509:|tls:|HTTPS client|unable to open (config|repo)|signal .* received' ||
    [ "$status" = 124 ] || [ "$status" = 130 ] || [ "$status" = 143 ]; then
    reason=StoreUnreachable
  elif said 'could be damaged|ciphertext verification failed|invalid data returned'; then
    reason=BackupDamaged
  fi
  fail "$reason" "$(grep -Ev '^(Is there a repository|$)|signal .* received|context canceled' /work/errors |
    jq -Rr '(fromjson? | objects | .message // .error.message) // .' | tail -n 3 | cut -c1-400)"
}

# run REASON ARG...
run() {
  otherwise=$1
  shift
  try "$@" || explain "$otherwise"
}

can_open() {
  limit=90
  try cat config --no-lock
}

# find_snapshots TAGS: writes each snapshot's ID and tags to /work/snapshots, the oldest first.
find_snapshots() {
  run BackupDamaged snapshots --no-lock --json --tag "warrener,$1"
  jq 'sort_by(.time) | map({snapshot: .id} + (.tags | map(split("=") | {key: .[0], value: .[1]}) | from_entries))' \
    /work/output >/work/snapshots
}

# read_manifest ID: writes the manifest of that backup to /work/manifest.json.
read_manifest() {
  find_snapshots "id=$1,part=manifest"
  snapshot=$(jq -r 'last.snapshot // empty' /work/snapshots)
  [ "$snapshot" ] || fail BackupNotFound "The repository has no proved backup with the ID $1"
  run BackupDamaged dump --no-lock "$snapshot" /manifest.json
  mv /work/output /work/manifest.json
}

# snapshot_of PART: prints the ID that the manifest gives for that part.
snapshot_of() { jq -r --arg part "$1" '.snapshots[$part]' /work/manifest.json; }

# store_volumes PART ARG...: makes a snapshot of one node's volumes. The excluded files say what has used a volume.
store_volumes() {
  part=$1
  shift
  try backup --quiet --host "$HOST" --tag "$TAGS,part=$part" --exclude '/volumes/*/lost+found' \
    --exclude '/volumes/*/.used' --exclude '/volumes/*/.warrener-*' "$@" /volumes
}
