# What the scripts share: messages, tools and the build. They run from the project's root.

IMAGE=warrener:dev
RABBITMQ_VERSION=4.2.5

say() { echo "==> $*" >&2; }
die() { echo "error: $*" >&2; exit 1; }
require() { command -v "$1" >/dev/null || die "$1 is missing; please install $2"; }

maven() {
  require mvn 'Maven 3.8 or newer, and JDK 17'
  mvn --quiet --batch-mode "$@" >&2
}

# changed_since STAMP PATH...: folders are compared too, so a deleted file counts.
changed_since() { [[ ! -e $1 || $(find "${@:2}" -newer "$1" -print -quit) ]]; }

# Makes target/warrener.jar and the test classes. Even a Maven run with nothing to do takes seconds.
build() {
  local goals=()
  if changed_since target/built pom.xml src/main; then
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

# An S3 server, and the restic of the lab's image.
install_backup_tools() {
  WARRENER_MINIO=$(conda_tool minio minio-server 2025.01.20.14.49.07)
  WARRENER_RESTIC=$(conda_tool restic restic 0.18.1)
  export WARRENER_MINIO WARRENER_RESTIC
}

# conda_tool PROGRAM PACKAGE VERSION: installs it on first use, and prints its path.
conda_tool() {
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/warrener/$1-$3
  [[ -x $prefix/bin/$1 ]] || micromamba create -qy --prefix "$prefix" --override-channels -c conda-forge "$2=$3" >&2 ||
    die "cannot install $2 $3 with micromamba"
  echo "$prefix/bin/$1"
}
