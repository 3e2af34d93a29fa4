#!/usr/bin/env bash
# usage: cccl.sh PREFIX CCCL_INCLUDE_FOLDER
# Builds each program here, and runs it in vector mode with no fallback, under `anywarp check`, and on lavapipe if that is installed.
set -euo pipefail
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for source in "$here"/*.cu; do
  echo "${source##*/}"
  # CCCL declares more in a release build.
  [[ $source == */thrust.cu ]] && release=-DNDEBUG || release=-UNDEBUG
  "$1/bin/anywarp" cc -O2 $release --extended-lambda -I "$2/cccl" -I "$2" -I "$here/../conformance" "$source" -o "$work/program"
  ANYWARP_DEBUG=vector ANYWARP_CACHE_DIR=$1/test-cache timeout 600 "$work/program"
  ANYWARP_CACHE_DIR=$1/test-cache timeout 900 "$1/bin/anywarp" check -- "$work/program"
  ANYWARP_VULKAN=validate,spirv-val ANYWARP_CACHE_DIR=$1/test-cache timeout 900 \
    "$here/../../scripts/with_lavapipe.sh" "$1" "$work/program" || (($? == 77))
done
