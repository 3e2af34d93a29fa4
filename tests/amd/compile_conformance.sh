#!/usr/bin/env bash
# Compiles and links every kernel that a conformance program loads, with the block shapes that it launches, for each
# chip. A kernel may fail only for a reason that refusals.txt gives for the program.
# Usage: compile_conformance.sh ANYWARP PROGRAM CHIP...
set -euo pipefail
anywarp=$1 program=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
awk -v program="${program##*/}" '$2 == program { sub(/^[^ ]+ +[^ ]+ +[^ ]+ +/, ""); print }' \
  "$(dirname "$0")/refusals.txt" >"$work/reasons"

ANYWARP_SAVE_PTX=$work "$program" >/dev/null
for chip in "${@:3}"; do
  for module in "$work"/*.ptx; do
    "$anywarp" precompile --target "$chip" "$module" >>"$work/counts" 2>>"$work/refusals" || (($? == 1))
  done
done
awk '{ built += $4 + $6; failed += $11 } END { print built " kernels were linked, and " failed " refused"; exit built + failed == 0 }' \
  "$work/counts"
! grep -vFf "$work/reasons" "$work/refusals"
