# shellcheck shell=sh
# Writes a running cluster's definitions to /backup, and with $USER_FILE its credentials too.

use_clusters_cookie
printf '%s' "${DATA_ID:-}" >/work/data-id
evaluate "$NODE" BrokerUnreachable
if [ "${USER_FILE:-}" ]; then
  cat /cookie/.erlang.cookie >/backup/cookie
  # There is no such file if Vault has the user.
  cat "$USER_FILE" >/backup/default_user.conf 2>/dev/null || true
fi
