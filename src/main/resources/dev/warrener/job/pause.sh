# shellcheck shell=sh
# Keeps the pod as it is until the operator lets it go on.

until [ -e /work/go-on ]; do sleep 0.2; done
