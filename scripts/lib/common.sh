# What the scripts share: messages and the build. They run from the project's root, and on macOS's bash 3.2.

# Before 4.4, bash takes an empty array for an unset variable.
((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)) || set +u

IMAGE=warrener:dev

say() { echo "==> $*" >&2; }
die() { echo "error: $*" >&2; exit 1; }
require() { command -v "$1" >/dev/null || die "$1 is missing; please install $2"; }

maven() {
  require mvn 'Maven 3.8 or newer, and JDK 17 or newer'
  mvn --quiet --batch-mode "$@" >&2
}

# changed_since STAMP PATH...: folders are compared too, so a deleted file counts.
changed_since() { [[ ! -e $1 || $(find "${@:2}" -newer "$1" -print -quit) ]]; }

# Makes target/warrener.jar and the test classes. Even a Maven run with nothing to do takes seconds.
build() {
  local goals=()
  if changed_since target/built pom.xml src/main k8s/crds; then
    goals=(package -DskipTests)
  elif changed_since target/built src/test src/generator src/bench; then
    goals=(test-compile)
  fi
  if changed_since target/classpath-listed pom.xml; then goals+=(dependency:build-classpath); fi
  ((${#goals[@]})) || return 0

  say 'Building'
  mkdir -p target
  touch target/building # an edit made during the build must count as a change
  maven "${goals[@]}"
  touch -r target/building target/classpath-listed
  mv target/building target/built
}

test_classpath() { echo "target/test-classes:target/classes:$(<target/test-classpath)"; }

# build_image [MAVEN_ARG...]: makes target/jib-image.tar, with no Docker.
build_image() {
  say "Building the image $IMAGE"
  maven jar:jar jib:buildTar -Djib.disableUpdateChecks=true "$@"
}
