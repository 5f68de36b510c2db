# Fetches the tools that the scripts need into a cache, on first use and with no root. They come from conda-forge.
# shellcheck disable=SC2034 # Not every script needs each version.

TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/warrener
MICROMAMBA_VERSION=2.9.0-0
HELM_VERSION=4.2.0
KUBECTL_VERSION=1.34.3

# conda_platform SYSTEM MACHINE, as uname or Docker names them.
conda_platform() {
  case $1-$2 in
    Linux-x86_64 | Linux-amd64) echo linux-64 ;;
    Linux-aarch64 | Linux-arm64) echo linux-aarch64 ;;
    Darwin-x86_64) echo osx-64 ;;
    Darwin-arm64) echo osx-arm64 ;;
    *) die "there are no tools for $1 on $2" ;;
  esac
}

host_platform() { conda_platform "$(uname -s)" "$(uname -m)"; }

micromamba_checksum() {
  case $1 in
    linux-64) echo 366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3 ;;
    linux-aarch64) echo 9f93b974adcb4d166996af969b6cd371287d1a3e52733704727884d9b74cb7a7 ;;
    osx-64) echo 1e71054bb3ac9a076e21f7ec48acfef536f9b3f1408f371a942784bf5ef83d8a ;;
    osx-arm64) echo ec2a072f028e1a7cf20f3e2e74d5a8127cf5a5f27636375b5359811565f4e5be ;;
  esac
}

# Puts micromamba on the PATH. Maven downloads it, since that is there and knows the machine's proxy.
need_micromamba() {
  local folder=$TOOLS/micromamba-$MICROMAMBA_VERSION platform
  local releases=${MICROMAMBA_RELEASES:-https://github.com/mamba-org/micromamba-releases/releases/download}
  ! command -v micromamba >/dev/null || return 0
  PATH=$PATH:$folder
  [[ ! -x $folder/micromamba ]] || return 0
  say 'Fetching micromamba'
  platform=$(host_platform) || exit
  maven io.github.download-maven-plugin:download-maven-plugin:2.0.0:wget -Ddownload.cache.skip=true \
    -Ddownload.url="$releases/$MICROMAMBA_VERSION/micromamba-$platform" -Ddownload.overwrite=true \
    -Ddownload.verify.sha256="$(micromamba_checksum "$platform")" \
    -Ddownload.outputDirectory="$folder" -Ddownload.outputFileName=micromamba ||
    die 'cannot fetch micromamba. Put it on the PATH, or name a mirror of its releases in MICROMAMBA_RELEASES'
  chmod +x "$folder/micromamba"
}

# conda_tool PROGRAM PACKAGE VERSION [PLATFORM]: prints the program's path.
conda_tool() {
  local prefix=$TOOLS/$1-$3 foreign=()
  if [[ ${4:-} && $4 != "$(host_platform)" ]]; then
    prefix+=-$4
    foreign=(--platform "$4")
  fi
  if [[ ! -e $prefix/installed ]]; then
    need_micromamba
    say "Fetching $2 $3"
    rm -rf "$prefix"
    micromamba create --quiet --yes --root-prefix "$TOOLS/mamba" --prefix "$prefix" "${foreign[@]}" \
      --override-channels --channel conda-forge "$2=$3" >&2 || die "cannot install $2 $3 with micromamba"
    touch "$prefix/installed"
  fi
  echo "$prefix/bin/$1"
}

# use_tool PROGRAM PACKAGE VERSION: puts it first on the PATH.
use_tool() {
  local program
  program=$(conda_tool "$@")
  PATH=${program%/*}:$PATH
}

# debian_tool PACKAGE: prints a folder with its programs. It is unpacked, since installing it would start a server.
debian_tool() {
  local folder=$TOOLS/debian-$1
  if [[ ! -e $folder/installed ]]; then
    say "Fetching Debian's $1"
    rm -rf "$folder"
    mkdir -p "$folder/lists/partial"
    # With package lists of its own, this needs no root and waits for no lock.
    (
      cd "$folder" &&
        apt-get -qq -o Dir::State::lists="$folder/lists" -o Dir::Cache="$folder" -o APT::Sandbox::User=root update &&
        apt-get -qq -o Dir::State::lists="$folder/lists" -o Dir::Cache="$folder" -o APT::Sandbox::User=root download "$1" &&
        dpkg-deb --extract ./*.deb . && rm -r ./*.deb lists
    ) >&2 || die "cannot fetch Debian's $1"
    touch "$folder/installed"
  fi
  echo "$folder/usr/bin"
}

# The linters use the compiler's internals, which change with each JDK. So they get 17, whichever builds the rest.
use_jdk_17() {
  local java
  [[ $("${JAVA_HOME:+$JAVA_HOME/bin/}java" -version 2>&1) != *'version "17'* ]] || return 0
  java=$(conda_tool java openjdk 17)
  export JAVA_HOME=${java%/bin/java}/lib/jvm
}

# An S3 server, and the restic of the lab's image.
install_backup_tools() {
  WARRENER_MINIO=$(conda_tool minio minio-server 2025.01.20.14.49.07)
  WARRENER_RESTIC=$(conda_tool restic restic 0.18.1)
  export WARRENER_MINIO WARRENER_RESTIC
}
