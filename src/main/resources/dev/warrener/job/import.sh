# shellcheck shell=sh
# Imports the definitions in /backup into a running cluster.

use_clusters_cookie
evaluate "$NODE" BrokerUnreachable
