# shellcheck shell=sh disable=SC1091
# Imports the definitions in /backup into a throwaway broker. Of the cluster's settings, that broker has only those
# which decide what can be imported: the plugins, their folders, and the deprecated features that are permitted.

plugin_folders=$(
  set +eu
  [ ! -e /etc/rabbitmq/rabbitmq-env.conf ] || . /etc/rabbitmq/rabbitmq-env.conf >/dev/null 2>&1
  echo "${RABBITMQ_PLUGINS_DIR:-${PLUGINS_DIR:-}}"
)
for name in $(env | sed -En 's/^((RABBITMQ|ERL)_[A-Z0-9_]+)=.*/\1/p'); do unset "$name"; done
[ -z "$plugin_folders" ] || export RABBITMQ_PLUGINS_DIR="$plugin_folders"

mkdir -p /work/trial/conf.d
cd /work/trial || exit
export HOME=/work/trial RABBITMQ_NODENAME=trial@localhost RABBITMQ_MNESIA_BASE=/work/trial/data RABBITMQ_LOG_BASE=/work/trial \
  RABBITMQ_PID_FILE=/work/trial/pid RABBITMQ_CONFIG_FILE=/work/trial/rabbitmq.conf RABBITMQ_CONFIG_FILES=/work/trial/conf.d \
  RABBITMQ_ADVANCED_CONFIG_FILE=/work/trial/advanced.config RABBITMQ_CONF_ENV_FILE=/work/trial/rabbitmq-env.conf \
  RABBITMQ_ENABLED_PLUGINS_FILE=/work/trial/enabled_plugins ERL_EPMD_ADDRESS=127.0.0.1 ERL_MAX_PORTS=65536 \
  ERL_FLAGS='+S 2:2 +sbwt none +sbwtdcpu none +sbwtdio none'
head -c 24 /dev/urandom | base64 | tr -dc 'A-Za-z0-9' >.erlang.cookie

{
  printf '%s\n' 'listeners.tcp = none' 'distribution.listener.interface = 127.0.0.1' 'log.console = false'
  grep -hs '^deprecated_features\.' /etc/rabbitmq/conf.d/* || true
} >rabbitmq.conf
# A plugin that only shows another is replaced by that other.
plugins=$(echo "${PLUGINS:-$(cat /backup/plugins)}" | tr ' ' '\n' | sed -E 's/_(management|prometheus)$//' |
  { grep -Ev '^(rabbitmq|rabbitmq_peer_discovery_.*|)$' || true; } | sort -u | paste -sd, -)
echo "[$plugins]." >enabled_plugins

# Its log is not shown, since an error in an import can quote passwords.
rabbitmq-server >server.log 2>&1 &
server=$!
until grep -qs 'Server startup complete' ./*.log; do
  kill -0 "$server" 2>/dev/null ||
    fail TrialBrokerFailed "The throwaway broker does not start: $(grep -v '^ *$' server.log | tail -n 3 | cut -c1-300)"
  sleep 0.2
done
evaluate trial@localhost TrialBrokerFailed
