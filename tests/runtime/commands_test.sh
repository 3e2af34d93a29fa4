#!/bin/sh
# `anywarp run`, `anywarp devices` and the traces. Usage: commands_test.sh ANYWARP CUDA_PROGRAM
set -u
anywarp=$1 program=$2
. "$(dirname "$0")/expect.sh"

expect 7 '^\[a b\]\[--device\]\[\$x;\]$' "$anywarp" run -- sh -c 'printf "[%s]" "$@"; exit 7' sh 'a b' --device '$x;'
expect 0 '^--json$' "$anywarp" run printf '%s\n' --json
expect 0 '^cpu:0$' "$anywarp" run --device cpu:0 -- printenv ANYWARP_DEVICE
expect 127 'cannot run no-such-program' "$anywarp" run -- no-such-program
expect 2 'PROGRAM' "$anywarp" run
expect 1 "no device 'cpu:x'" "$anywarp" run --device cpu:x -- true
expect 1 "no device 'cpu:1'" env ANYWARP_DEVICE=cpu:1 "$anywarp" run -- true

expect 0 '^cpu: anywarp CPU' "$anywarp" devices
expect 0 'compute capability +12\.1$' env ANYWARP_COMPUTE_CAPABILITY=12.1 "$anywarp" devices
expect 0 "'86', not a version" env ANYWARP_COMPUTE_CAPABILITY=86 "$anywarp" devices
first_cpu=$(sed -En 's/^Cpus_allowed_list:\s*([0-9]+).*/\1/p' /proc/self/status)
expect 0 '"multiprocessors": 1,' taskset -c "$first_cpu" "$anywarp" devices --json
expect 0 'compiled|cached' taskset -c "$first_cpu" "$anywarp" run -- "$program"

expect 0 '^cpu:2: anywarp CPU' env ANYWARP_CPU_DEVICES=3 "$anywarp" devices
expect 0 'compiled|cached' env ANYWARP_CPU_DEVICES=3 "$anywarp" run --device cpu:2 -- "$program"
expect 1 "no device 'cpu:3'" env ANYWARP_CPU_DEVICES=3 "$anywarp" run --device cpu:3 -- true
for count in 0 65 2x -1; do
  expect 1 "ANYWARP_CPU_DEVICES is '$count'" env ANYWARP_CPU_DEVICES=$count "$anywarp" run --device cpu -- true
done

expect 0 '^anywarp: cudaLaunchKernel\(.*grid=1x1x1, block=100x1x1.*\) = cudaSuccess$' env ANYWARP_DEBUG=api "$program"
expect 0 '^anywarp: kernel .*add.* block 100x1x1: vector mode, [0-9]+ lanes$' env ANYWARP_DEBUG=kernels "$program"
expect 0 'block 100x1x1: thread mode: .' env ANYWARP_DEBUG=kernels,threads "$program"
exit $failed
