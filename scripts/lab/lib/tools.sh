# Installs what is missing, on first use.

KUBE_PACKAGES=(kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd=3.4.16 coredns=1.8.4)
# Pinned to the upstream release only: Debian withdraws a revision when it ships a security fix.
RUNTIME_PACKAGES=('containerd=1.6.20*' 'runc=1.1.5*' 'containernetworking-plugins=1.1.1*' 'catatonit=0.1.7*')

# A folder is named after its pins, so changing a pin installs afresh.
digest() { cksum | cut -d' ' -f1; }
KUBE=$LAB_HOME/tools/kube-$(digest <<<"${KUBE_PACKAGES[*]}")
RUNTIME=$LAB_HOME/tools/runtime-$(digest <<<"${RUNTIME_PACKAGES[*]}")
export PATH=$KUBE/bin:$PATH:/usr/sbin:/sbin

# need COMMAND:DEBIAN_PACKAGE...
need() {
  local pair missing=()
  for pair; do
    command -v "${pair%%:*}" >/dev/null || missing+=("${pair#*:}")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || die "please install: ${missing[*]}"
  say "installing ${missing[*]}"
  apt_update
  DEBIAN_FRONTEND=noninteractive quietly apt-get -o DPkg::Lock::Timeout=300 \
    install -y --no-install-recommends "${missing[@]}"
}

# Retried, because apt does not wait for the lock on its package lists.
apt_update() { RETRY_PAUSE=3 retry 30 apt-get update >/dev/null 2>&1 || quietly apt-get update; }

# conda_env ARG... DIR
conda_env() {
  command -v micromamba >/dev/null || die "please install micromamba, which fetches Kubernetes from conda-forge"
  quietly micromamba create -y --root-prefix "$LAB_HOME/mamba" --prefix "${*: -1}" \
    --override-channels -c conda-forge "${@:1:$#-1}"
}

# unpack_debs FROM_DIR TO_DIR
unpack_debs() {
  local deb
  for deb in "$1"/*.deb; do
    dpkg-deb --fsys-tarfile "$deb" | tar -x --keep-directory-symlink -C "$2"
  done
}

install_kube() {
  say "installing ${KUBE_PACKAGES[*]}"
  conda_env "${KUBE_PACKAGES[@]}" "$1"
}

# Unpacked, not installed: installing containerd would start a service and displace Docker's own.
install_runtime() {
  say "unpacking ${RUNTIME_PACKAGES[*]}"
  apt_update
  mkdir -p "$1/debs"
  (cd "$1/debs" && quietly apt-get download "${RUNTIME_PACKAGES[@]}")
  unpack_debs "$1/debs" "$1"
  rm -r "$1/debs"
}

need_api_tools() {
  need curl:curl jq:jq openssl:openssl ip:iproute2
  cached "$KUBE" install_kube
}

need_node_tools() {
  need iptables:iptables
  cached "$RUNTIME" install_runtime
}
