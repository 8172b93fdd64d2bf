#!/bin/sh
# safety-hooks
# Runs ahead of most ref updates, to put back a hook that is out of place or that an older git needs as a file.
_hook=${0##*/}
_hook=${_hook%.legacy}
. ./parts/chain.sh
. ./parts/repair.sh
_chain "$@"
