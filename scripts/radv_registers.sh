#!/bin/sh
# Compiles the benchmark's kernels in Mesa's RADV for three AMD chips, which need not be present, in each wave
# size that they have. Usage: radv_registers.sh BUILD_FOLDER [NAME_PART...]
set -u
build=$1
shift
failed=0
for chip in gfx906:64 gfx1030:32 gfx1030:64 gfx1100:32 gfx1100:64; do
  "$build/bench/anywarp-registers" "radv:$chip" "$@" || failed=1
done
exit $failed
