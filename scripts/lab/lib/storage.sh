# The default StorageClass and its provisioner: a folder for each claim. Sizes are recorded, not enforced.

PROVISIONER=rabbitmq-lab/folder

# send METHOD PATH, with the body on standard input.
send() {
  local type=json
  [[ $1 != PATCH ]] || type=merge-patch+json
  api storage "$2" -X "$1" -H "Content-Type: application/$type" --data-binary @- >/dev/null
}

run_storage() {
  load_settings
  jq -n --arg provisioner "$PROVISIONER" '{
    metadata: {name: "standard", annotations: {"storageclass.kubernetes.io/is-default-class": "true"}},
    provisioner: $provisioner, allowVolumeExpansion: true}' |
    send POST /apis/storage.k8s.io/v1/storageclasses

  # An event only says "look again". A step that fails is repeated at the next look.
  set +e
  while :; do
    read -rt 30
    while read -rt 0.05; do :; done
    provision_volumes
    expand_volumes
    delete_volumes
  done < <(watch_forever persistentvolumeclaims & watch_forever persistentvolumes)
}

watch_forever() {
  while :; do
    api storage "/api/v1/$1?watch=true" --no-buffer
    sleep 1
  done
}

# own_claims JQ_FILTER
own_claims() {
  api storage /api/v1/persistentvolumeclaims | jq -rc --arg provisioner "$PROVISIONER" --arg root "$DATA/volumes" '
    .items[] | select(.metadata.annotations["volume.kubernetes.io/storage-provisioner"] == $provisioner) | '"$1"
}

# `local`, because hostPath ignores fsGroup. It fits every node, so a drained pod can move with its data.
# shellcheck disable=SC2016 # the variables are jq's
provision_volumes() {
  local path volume
  own_claims 'select(.spec.volumeName == null) | "pvc-\(.metadata.uid)" as $name | "\($root)/\($name)", {
    metadata: {name: $name, annotations: {"pv.kubernetes.io/provisioned-by": $provisioner}},
    spec: {
      claimRef: (.metadata | {namespace, name, uid}),
      storageClassName: .spec.storageClassName,
      accessModes: .spec.accessModes,
      capacity: {storage: .spec.resources.requests.storage},
      persistentVolumeReclaimPolicy: "Delete",
      local: {path: "\($root)/\($name)"},
      nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [
        {key: "kubernetes.io/hostname", operator: "Exists"}]}]}}}}' |
    while read -r path && read -r volume; do
      install -d -m 777 "$path"
      send POST /api/v1/persistentvolumes <<<"$volume"
    done
}

expand_volumes() {
  local namespace claim volume size
  own_claims 'select(.status.phase == "Bound" and .status.capacity.storage != .spec.resources.requests.storage)
    | "\(.metadata.namespace) \(.metadata.name) \(.spec.volumeName) \(.spec.resources.requests.storage)"' |
    while read -r namespace claim volume size; do
      send PATCH "/api/v1/persistentvolumes/$volume" <<<"{\"spec\": {\"capacity\": {\"storage\": \"$size\"}}}" &&
        send PATCH "/api/v1/namespaces/$namespace/persistentvolumeclaims/$claim/status" \
          <<<"{\"status\": {\"capacity\": {\"storage\": \"$size\"}}}"
    done
}

delete_volumes() {
  local volume
  api storage /api/v1/persistentvolumes | jq -r --arg provisioner "$PROVISIONER" '.items[]
    | select(.metadata.annotations["pv.kubernetes.io/provisioned-by"] == $provisioner)
    | select(.status.phase == "Released" and .spec.persistentVolumeReclaimPolicy == "Delete")
    | .metadata.name' |
    while read -r volume; do
      rm -rf "$DATA/volumes/$volume"
      send DELETE "/api/v1/persistentvolumes/$volume" <<<'{}'
    done
}
