# Runs test tiers side by side. Each is a function, and gets a process group and a log of its own.

TIER_LOGS=target/tiers
tier_groups=()

duration() { echo "$(($1 / 60)) min $(($1 % 60)) s"; }

# side_by_side TIER...: waits for all of them, and fails if any did.
side_by_side() {
  local tier place=0 failed=()
  mkdir -p "$TIER_LOGS"
  tier_groups=()
  for tier; do start_tier "$tier"; done
  say "Running $*; their output is in $TIER_LOGS"
  for tier; do
    wait "${tier_groups[place]}" || failed+=("$tier")
    unset 'tier_groups[place]'
    place=$((place + 1))
    sed -n "s/^==> Leaving out /==> $tier left out /p" "$TIER_LOGS/$tier.log" >&2
  done
  for tier in "${failed[@]}"; do
    say "The end of $TIER_LOGS/$tier.log"
    tail -n 100 "$TIER_LOGS/$tier.log" >&2
  done
  ((${#failed[@]} == 0)) || die "these tiers failed: ${failed[*]}"
}

start_tier() {
  set -m
  timed "$1" </dev/null &
  tier_groups+=("$!")
  set +m
}

# The tier is waited for, not tested with `if`, which would turn `set -e` off inside it.
timed() {
  local started=$SECONDS status=0 outcome=passed
  set +m
  "$1" >"$TIER_LOGS/$1.log" 2>&1 &
  wait $! || status=$? outcome=FAILED
  say "$1 $outcome after $(duration $((SECONDS - started)))"
  return "$status"
}

# For an interrupt, which does not reach other process groups by itself.
stop_tiers() {
  local group
  for group in "${tier_groups[@]}"; do kill -TERM -- "-$group" 2>/dev/null || true; done
  wait
}
