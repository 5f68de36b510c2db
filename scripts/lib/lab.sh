# The lab as a back end of cluster.sh.

source scripts/lib/archive.sh

RABBITMQ_VERSION=4.2.5

lab() { LAB_NAME=$CLUSTER_NAME scripts/lab/lab "$@"; }

lab_can_run() {
  if [[ $1 == nodes ]]; then
    ((EUID == 0)) && [[ -d /sys/fs/cgroup/memory ]]
  else
    unshare --user --map-root-user --net true 2>/dev/null
  fi
}

lab_up() {
  need_micromamba
  case $1 in
    bare) lab up --api-only >/dev/null ;;
    controllers) lab up --api-only --controllers >/dev/null ;;
    nodes)
      lab up --nodes 3 >/dev/null
      lab_import_rabbitmq "$RABBITMQ_VERSION"
      lab_has_image restic: || lab image restic >/dev/null
      ;;
  esac
}

lab_has_image() { [[ $(lab kubectl get node node-2 --output 'jsonpath={.status.images}') == */"$1"* ]]; }

lab_import_rabbitmq() { lab_has_image "rabbitmq:$1-management" || lab image rabbitmq "$1" >/dev/null; }

lab_down() { lab down; }

lab_run() {
  local audit_log
  audit_log=$(lab status | sed -n 's/^audit log: *//p')
  PATH=${TEST_PATH:+$TEST_PATH:}$PATH WARRENER_AUDIT_LOG=$audit_log lab run "$@"
}

lab_platform() { host_platform; }

# conda-forge has no promtool.
lab_prometheus() { debian_tool prometheus; }

lab_kubectl() { lab kubectl "$@"; }

lab_load_operator() {
  local base
  base=$(lab image jre)
  build_image -Djib.from.image="tar://$base"
  archive_image target/jib-image.tar "$PWD/target/class-archive"
  build_image -Djib.from.image="tar://$base" "${ARCHIVE_OPTIONS[@]}"
  lab image load target/jib-image.tar
}

lab_publish() { lab forward "$1" "10.200.0.10:$2"; } # the address of node 0
