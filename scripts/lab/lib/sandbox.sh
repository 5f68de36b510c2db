# The lab's namespaces, and the full cluster's cgroups, network and cluster-wide services.

require_sandbox_support() {
  ((EUID == 0)) || die "the full cluster needs root; 'lab up --api-only' does not"
  cgroup_hierarchies | grep -w memory >/dev/null || die "the full cluster needs cgroup v1 (or hybrid)"
  case $LAB_HOME/ in /run/* | /var/lib/* | /var/log/*)
    die "LAB_HOME must not be under /run, /var/lib or /var/log: the nodes mount over them" ;;
  esac
}

# Prints "CONTROLLERS MOUNT_POINT OWN_CGROUP" for each cgroup v1 hierarchy.
cgroup_hierarchies() {
  local controllers own mount
  while IFS=: read -r _ controllers own; do
    [[ $controllers ]] || continue
    mount=$(findmnt -nf -t cgroup -O "$controllers" -o TARGET) || continue
    echo "$controllers $mount ${own%/}"
  done </proc/self/cgroup
}

# Moves this shell into a new child of its own cgroup, in every hierarchy; prints the new folders.
# A child, so that the limits and the accounting of whoever started the lab cover the pods too.
descend_into_cgroup() {
  local mount own dir
  while read -r _ mount own; do
    dir=$mount$own/$1
    echo "$dir"
    mkdir -p "$dir"
    if [[ -e $dir/cpuset.cpus ]]; then # a new cpuset is empty and accepts no process
      cat "$dir/../cpuset.cpus" >"$dir/cpuset.cpus"
      cat "$dir/../cpuset.mems" >"$dir/cpuset.mems"
    fi
    # At the default weight all the brokers together would get no more than one busy thread outside.
    [[ ! -e $dir/cpu.shares ]] || echo 2048 >"$dir/cpu.shares"
    echo $$ >"$dir/cgroup.procs"
  done <<<"$(cgroup_hierarchies)"
}

remove_cgroups() {
  local dir
  [[ -e $STATE/cgroups ]] || return 0
  while read -r dir; do
    [[ ! -d $dir ]] || retry 20 find "$dir" -depth -type d -delete 2>/dev/null || die "cannot remove $dir"
  done <"$STATE/cgroups"
  rm "$STATE/cgroups"
}

# Runs as pid 1 of new network, mount and pid namespaces. With loopback alone, the addresses that
# the API server gives to Services lead nowhere, instead of to whoever has them on the host's network.
enter_namespaces() {
  (($$ == 1)) || die "not in a namespace of its own"
  mount -t proc proc /proc
  ip link set lo up
}

enter_sandbox() {
  descend_into_cgroup "rabbitmq-lab-$LAB_NAME-$(digest <<<"$STATE")" >"$STATE/cgroups"
  mount -t tmpfs -o mode=755 tmpfs /run # for sockets, whose paths must be short
  hide_host_sysctls
  make_network
  use_cluster_dns
}

# The kubelet insists on these host-wide values, so it is shown files that already hold them.
hide_host_sysctls() {
  local setting file
  for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
    kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
    file=$(mktemp -p /run)
    echo "${setting#*=}" >"$file"
    mount --bind -o ro "$file" "/proc/sys/${setting%=*}"
  done
}

# One bridge, no uplink, no default route. Both sysctls belong to this network namespace alone.
make_network() {
  # A fixed MAC: otherwise it changes as pods come and go, and their ARP caches go stale.
  ip link add lab0 address 02:00:00:00:00:01 type bridge
  ip address add "$HUB_IP/${LAB_CIDR#*/}" dev lab0
  ip link set lab0 up
  # A packet to a ClusterIP needs some route before kube-proxy's rules can rewrite it.
  ip route add "$SERVICE_CIDR" dev lab0 src "$HUB_IP"
  echo 1 >/proc/sys/net/ipv4/ip_forward
  # Replies between two pods on the bridge must pass kube-proxy's rules too.
  echo 1 >/proc/sys/net/bridge/bridge-nf-call-iptables
}

# `lab run` resolves names as a pod in the namespace `default` does.
use_cluster_dns() {
  local target
  printf 'nameserver %s\nsearch %s\noptions ndots:5\n' "$HUB_IP" \
    'default.svc.cluster.local svc.cluster.local cluster.local' >/run/resolv.conf
  target=$(readlink -m /etc/resolv.conf)
  [[ $target != /run/* ]] || install -D /dev/null "$target" # a link into the /run that is now hidden
  mount --bind /run/resolv.conf "$target"
}

start_dns() {
  # There is no upstream resolver: any name outside the cluster fails at once.
  cat >"$DATA/Corefile" <<CONF
cluster.local in-addr.arpa {
  bind $HUB_IP
  errors
  kubernetes {
    kubeconfig $PKI/coredns.kubeconfig lab
    pods insecure
  }
}
. {
  bind $HUB_IP
  template ANY ANY {
    rcode NXDOMAIN
  }
}
CONF
  daemon coredns coredns -conf "$DATA/Corefile"
}

start_proxy() {
  cat >"$DATA/kube-proxy.yaml" <<YAML
apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
clientConnection: {kubeconfig: $PKI/kube-proxy.kubeconfig}
hostnameOverride: node-0 # the nodes share one network namespace, so one proxy serves them all
mode: iptables
oomScoreAdj: 0 # lowering it needs CAP_SYS_RESOURCE
conntrack: {maxPerCore: 0} # the table's size is host-wide: leave it
YAML
  daemon kube-proxy kube-proxy --config "$DATA/kube-proxy.yaml"
}

start_cluster() {
  local n
  for ((n = 0; n < NODES; n++)); do start_node "$n"; done
  daemon kube-scheduler kube-scheduler --kubeconfig "$PKI/kube-scheduler.kubeconfig" \
    --leader-elect=false --secure-port 0
  daemon storage bash "$LAB_DIR/lab" _storage
  start_dns
  for ((n = 0; n < NODES; n++)); do await "node-$n" node_is_ready "$n"; done
  start_proxy # only now: it backs off for seconds when its Node is missing
  await 'storage class' api lab /apis/storage.k8s.io/v1/storageclasses/standard
  await 'DNS and Services' curl -qsf -m 1 --cacert "$PKI/ca.crt" https://kubernetes.default.svc/readyz
}
