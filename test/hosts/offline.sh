#!/bin/sh
# Runs a command where the only network is a loopback of its own, and as a user other than root, whom Gitea refuses.
# shellcheck disable=SC2016
exec unshare --user --map-root-user --net sh -ec 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up; exec unshare --map-user=1000 --map-group=1000 "$@"' sh "$@"
