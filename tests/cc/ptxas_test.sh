#!/usr/bin/env bash
# usage: ptxas_test.sh PREFIX
# The tools that `anywarp run` names to programs that compile while they run.
set -euo pipefail
prefix=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# shellcheck disable=SC2016
CUDA_HOME=/elsewhere "$prefix/bin/anywarp" run -- sh -ec '
  "$TRITON_PTXAS_PATH" --version | grep -q "release 13.0"
  "$CUDA_HOME/bin/nvcc" --version | grep -q anywarp
  test -e /dev/nvidiactl -a -c /dev/null -a ! -e /dev/nvidiactl2
  echo "$XLA_FLAGS" | grep -qF "cuda_data_dir=$CUDA_HOME"
  test -f "$TRITON_LIBCUDA_PATH/libcuda.so.1" -a -f "$CUDA_PATH/nvvm/libdevice/libdevice.10.bc"'

cat >'in put.ptx' <<'END'
.version 8.7
.target sm_80
.address_size 64
.entry k() { .reg .f32 x; .reg .u32 n; mul.ftz.f32 x, x, x; mul.rz.f32 x, x, x; mul.lo.u32 n, n, n; }
END
"$prefix/bin/ptxas" -lineinfo -v --opt-level 0 --gpu-name=sm_80 'in put.ptx' -o out
cmp out <(cat 'in put.ptx' && printf '\0')
"$prefix/bin/ptxas" --fmad=false 'in put.ptx' --output-file=out
grep -qa 'mul.rn.ftz.f32 x, x, x; mul.rz.f32 x, x, x; mul.lo.u32' out

sed -i 's/n, n, n/n, n, m/' 'in put.ptx'
if "$prefix/bin/ptxas" 'in put.ptx' -o bad 2>log; then exit 1; fi
grep -q 'in put.ptx: .*4' log
test ! -e bad
