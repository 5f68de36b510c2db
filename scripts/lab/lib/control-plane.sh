# Certificates, users, etcd, the API server and the controller manager.

ETCD_URL=http://127.0.0.1:2379

make_certificates() {
  local new=(openssl req -x509 -days 365 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256)
  local names=IP:127.0.0.1,IP:$HUB_IP,IP:$API_SERVICE_IP,DNS:localhost,DNS:kubernetes
  names+=,DNS:kubernetes.default,DNS:kubernetes.default.svc,DNS:kubernetes.default.svc.cluster.local
  quietly "${new[@]}" -subj /CN=lab-ca -keyout "$PKI/ca.key" -out "$PKI/ca.crt" \
    -addext keyUsage=critical,keyCertSign,digitalSignature
  quietly "${new[@]}" -subj /CN=kube-apiserver -keyout "$PKI/server.key" -out "$PKI/server.crt" \
    -CA "$PKI/ca.crt" -CAkey "$PKI/ca.key" -addext basicConstraints=CA:FALSE \
    -addext "subjectAltName=$names" -addext extendedKeyUsage=serverAuth,clientAuth
  quietly openssl genrsa -out "$PKI/service-accounts.key" 2048
}

# add_user FILE_NAME USER GROUP. Each component has its own user, to tell them apart in the audit log.
add_user() {
  local token
  token=$(openssl rand -hex 16)
  echo "$token,$2,$2,$3" >>"$PKI/tokens.csv"
  printf 'cacert = "%s"\noauth2-bearer = "%s"\n' "$PKI/ca.crt" "$token" >"$PKI/$1.curl"
  cat >"$PKI/$1.kubeconfig" <<YAML
apiVersion: v1
kind: Config
current-context: lab
contexts:
  - name: lab
    context: {cluster: lab, user: "$2", namespace: default}
clusters:
  - name: lab
    cluster:
      server: $API_URL
      certificate-authority-data: $(base64 -w0 "$PKI/ca.crt")
users:
  - name: "$2"
    user: {token: "$token"}
YAML
}

make_users() {
  local name n
  add_user admin admin system:masters
  cp "$PKI/admin.kubeconfig" "$STATE/kubeconfig"
  add_user lab system:lab system:masters
  for name in kube-controller-manager kube-scheduler kube-proxy coredns storage; do
    add_user "$name" "system:$name" system:masters
  done
  for ((n = 0; n < NODES; n++)); do add_user "node-$n" "system:node:node-$n" system:nodes; done
}

start_api() {
  local etcd=$ETCD_URL peer=http://127.0.0.1:2380
  make_certificates
  make_users

  # No fsync: the data is thrown away, and a busy disk would stall every write.
  daemon etcd etcd --data-dir "$DATA/etcd" --unsafe-no-fsync --logger zap \
    --listen-client-urls "$etcd" --advertise-client-urls "$etcd" \
    --listen-peer-urls "$peer" --initial-advertise-peer-urls "$peer" --initial-cluster "default=$peer" \
    --heartbeat-interval 10 --election-timeout 50 # a lone member need not wait to elect itself
  await etcd curl -qsf --noproxy '*' "$etcd/health"

  # Without RequestReceived a request is one line (a watch is two), so lines can be counted.
  cat >"$DATA/audit-policy.yaml" <<YAML
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules: [{level: Metadata}]
YAML
  start_api_server
}

start_api_server() {
  local address=${API_URL#https://} extra=()
  # A loopback address is not allowed as an endpoint of the `kubernetes` Service.
  [[ $MODE == full ]] || extra+=(--endpoint-reconciler-type none)
  # Without controllers nothing makes the `default` ServiceAccount that this plugin demands for a Pod.
  [[ $MODE != api ]] || extra+=(--disable-admission-plugins ServiceAccount)
  # The audit log's size limit is far above the default, which would rotate it in the middle of a count.
  daemon kube-apiserver kube-apiserver --etcd-servers "$ETCD_URL" \
    --bind-address "${address%:*}" --advertise-address "${address%:*}" --secure-port "${address#*:}" \
    --tls-cert-file "$PKI/server.crt" --tls-private-key-file "$PKI/server.key" \
    --client-ca-file "$PKI/ca.crt" --token-auth-file "$PKI/tokens.csv" --authorization-mode Node,RBAC \
    --service-account-issuer https://kubernetes.default.svc.cluster.local \
    --service-account-key-file "$PKI/service-accounts.key" \
    --service-account-signing-key-file "$PKI/service-accounts.key" \
    --kubelet-client-certificate "$PKI/server.crt" --kubelet-client-key "$PKI/server.key" \
    --kubelet-preferred-address-types InternalIP --service-cluster-ip-range "$SERVICE_CIDR" \
    --audit-policy-file "$DATA/audit-policy.yaml" --audit-log-path "$LOGS/audit.log" \
    --audit-log-maxsize 10000 "${extra[@]}"
  await kube-apiserver api lab /readyz
  await 'default namespace' api lab /api/v1/namespaces/default
}

# In the supervisor, whose child the API server is.
restart_api_server() {
  local pid
  for pid in "${!DAEMONS[@]}"; do
    [[ ${DAEMONS[pid]} == kube-apiserver ]] || continue
    unset 'DAEMONS[pid]'
    kill -KILL "$pid"
    wait "$pid" || true
  done
  start_api_server
}

# Asks through files, so that it works both inside and outside the lab's namespaces.
cmd_restart_api() {
  [[ -e $STATE/ready ]] || die "not up; run 'lab up'"
  touch "$DATA/restart-api"
  echo 1<>"$DATA/doorbell"
  retry 180 test ! -e "$DATA/restart-api" || die "the API server did not come back; logs are in $LOGS"
}

start_controllers() {
  local controllers='*'
  # Without nodes these two fail for every pod, and retry without end.
  [[ $MODE == full ]] || controllers+=,-endpoints-controller,-endpointslice-controller
  daemon kube-controller-manager kube-controller-manager \
    --kubeconfig "$PKI/kube-controller-manager.kubeconfig" --leader-elect=false --secure-port 0 --controllers "$controllers" \
    --root-ca-file "$PKI/ca.crt" --service-account-private-key-file "$PKI/service-accounts.key" \
    --kube-api-qps 200 --kube-api-burst 400 --flex-volume-plugin-dir "$DATA/flex-volumes"
}
