#!/bin/sh
# `anywarp devices` and `inspect` with AMD's chips. Usage: commands_test.sh ANYWARP DOUBLE PTX
set -u
anywarp=$1 double=$2 ptx=$3
. "$(dirname "$0")/../runtime/expect.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
with() { env ANYWARP_HIP_LIBRARY="$double" "$@"; }

expect 0 '^amd: anywarp AMD \(Test double\)' with "$anywarp" devices
expect 0 'caveat +unverified' with "$anywarp" devices
expect 0 '^The default is cpu' with "$anywarp" devices
expect 0 '"chip": "gfx942"' with "$anywarp" devices --json
expect 0 '^amd:1: anywarp AMD' with HIP_DOUBLE_DEVICES=2 HIP_DOUBLE_VERSION=70125424 "$anywarp" devices
expect 1 "no device 'amd:2'; HIP has 2" with HIP_DOUBLE_DEVICES=2 "$anywarp" run --device amd:2 -- true
expect 1 'finds no AMD GPU: .' with HIP_DOUBLE_DEVICES=0 "$anywarp" run --device amd -- true
expect 1 'is HIP 5.7, and anywarp needs ROCm 6 or 7' with HIP_DOUBLE_VERSION=50731921 "$anywarp" run --device amd -- true
expect 1 'is a gfx803, and anywarp has code for gfx906' with HIP_DOUBLE_CHIP=gfx803 "$anywarp" run --device amd -- true
expect 1 'lacks hip.*ROCm 6 or 7' env ANYWARP_HIP_LIBRARY=libm.so.6 "$anywarp" run --device amd -- true
expect 1 'cannot be opened: .*/none' env ANYWARP_HIP_LIBRARY="$work/none" "$anywarp" run --device amd -- true
mkdir -p "$work/ROCm é/lib"
ln -s "$double" "$work/ROCm é/lib/libamdhip64.so.6"
expect 0 'hip library +.*/ROCm é/lib' env ROCM_PATH="$work/ROCm é" "$anywarp" devices
: >"$work/ROCm é/lib/libamdhip64.so.7"
expect 1 'cannot be opened: .*so.7: file too short' env ROCM_PATH="$work/ROCm é" "$anywarp" run --device amd -- true
# The system's own HIP, which the double's headers come with.
[ -e /dev/kfd ] || expect 0 '^amd: unavailable: .*(needs ROCm 6 or 7|/dev/kfd is missing)' "$anywarp" devices

inspect() { "$anywarp" inspect "$ptx" "$@"; }
holds() { inspect --json "$@" | jq -e "[.modules[0].kernels[] | select(.compiled) | .gpu | $condition] | length > 0 and all"; }
expect 0 'LDS: 2048 bytes; private: 0 bytes a thread; occupancy: 8 of 8 waves' inspect --target gfx90a --kernel gemm_tiled
expect 0 's_barrier' inspect --target gfx1030 --kernel gemm_tiled --assembly
expect 0 'will run on amd' with "$anywarp" inspect --target amd "$ptx"
expect 1 "no chip 'gfx803'.*gfx1201" inspect --target gfx803
expect 1 'is for AMD and RADV targets' inspect --assembly
condition='. == null'
expect 0 true holds --kernel gemm_naive
condition='.vector_registers > 0 and .spilled_vector_registers == 0 and .assembly == null'
expect 0 true holds --target gfx1201

expect 1 'not like radv:gfx1100' inspect --target radv:gfx1030:16
if ls /usr/share/vulkan/icd.d/radeon_icd*.json >/dev/null 2>&1; then
  condition='.vector_registers > 0 and .lds_bytes == 2048 and .waves_per_simd > 0 and (.assembly | contains("s_barrier"))'
  for target in radv:gfx906 radv:gfx1030 radv:gfx1100:64; do
    expect 0 true holds --target $target --kernel gemm_tiled --assembly
  done
  expect 1 'no subgroups of 32' inspect --target radv:gfx906:32
  expect 1 'cannot compile for a gfx942' inspect --target radv:gfx942
else
  echo "skipped the RADV targets: Mesa is not installed"
fi
exit $failed
