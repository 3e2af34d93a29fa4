#!/usr/bin/env bash
# Holds our table of chips to LLVM's: for kernels with many registers, both must give the same occupancy.
# Usage: occupancy_test.sh ANYWARP
set -euo pipefail
anywarp=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
{
  printf '.version 8.0\n.target sm_80\n.address_size 64\n'
  for count in 70 90 130; do
    printf '.entry keep_%s(.param .u64 p) {\n.reg .b64 %%a;\n.reg .b32 %%r<%s>;\nld.param.u64 %%a, [p];\n' $count $count
    for ((i = 0; i < count; ++i)); do printf 'ld.volatile.global.b32 %%r%s, [%%a];\n' $i; done
    for ((i = 0; i < count; ++i)); do printf 'st.volatile.global.b32 [%%a], %%r%s;\n' $i; done
    printf 'ret;\n}\n'
  done
} >"$work/registers.ptx"

chips=$("$anywarp" inspect --target gfx "$work/registers.ptx" 2>&1 | grep -oE 'gfx[0-9a-f]+') || [[ -n $chips ]]
for chip in $chips; do
  "$anywarp" inspect --target "$chip" --block 32 --assembly --json "$work/registers.ptx" |
    jq -er --arg chip "$chip" '.modules[0].kernels[].gpu | (.assembly | capture("Occupancy: (?<n>[0-9]+)").n | tonumber) as $llvm |
      if $llvm == .waves_per_simd then "\($chip): \(.vector_registers) registers, \($llvm) waves"
      else error("\($chip): \(.vector_registers) registers give \($llvm) waves, not \(.waves_per_simd)") end'
done
