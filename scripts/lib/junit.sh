# Runs the test classes with JUnit's own launcher. It reads $all and $classes, which scripts/test sets.

# Short-lived JVMs on few cores gain nothing from the optimising compiler.
JVM_FLAGS=(-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xmx1g)

# integration_tests TAG PARALLELISM
integration_tests() {
  local options=(--include-tag "$1" --config "junit.jupiter.execution.parallel.config.fixed.parallelism=$2")
  local log=target/$CLUSTER_NAME.log
  [[ $all || ${#classes[@]} != 0 ]] || options+=(--exclude-tag long)
  if [[ $WARRENER_BACKEND != lab ]]; then
    name_tests_for_the_lab "$1"
    options+=(--exclude-tag lab)
  fi
  junit cluster_run IT --details testfeed "${options[@]}" | tee "$log" && return
  # The feed is long, and a reader of its end must not have to search it.
  grep --text --after-context=5 ':: FAILED$' "$log" >&2 || true
  die "the $1 tests failed; $log has it all"
}

name_tests_for_the_lab() {
  local names
  names=$(java "${JVM_FLAGS[@]}" -cp "$(test_classpath)" dev.warrener.testing.TaggedTests "$1 & lab")
  [[ -z $names ]] || say "Leaving out what needs the lab: $names"
}

# junit RUNNER CLASS_SUFFIX [JUNIT_ARG...]
junit() {
  local selection=() options=(--disable-banner --fail-if-no-tests) class file
  [[ -t 1 ]] || options+=(--disable-ansi-colors)
  for class in "${classes[@]}"; do
    file=$(cd src/test/java && find dev -name "${class%%#*}.java" -print -quit)
    [[ $file ]] || die "no test class is called ${class%%#*}"
    selection+=(--select-class "$(tr / . <<<"${file%.java}")")
    [[ $class == *#* ]] || class+='#.*'
    selection+=(--include-methodname ".*\\.${class%%#*}(\\$.*)?#${class#*#}")
  done
  ((${#selection[@]})) || selection=(--scan-class-path target/test-classes --include-classname ".*$2")

  "$1" java "${JVM_FLAGS[@]}" -cp "$(test_classpath)" org.junit.platform.console.ConsoleLauncher execute \
    "${options[@]}" "${selection[@]}" "${@:3}"
}
