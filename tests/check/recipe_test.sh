#!/usr/bin/env bash
# examples/ci/test-cuda.sh on a small project, and clangd on the same. Usage: recipe_test.sh PREFIX
set -u
prefix=$1 here=$(cd "$(dirname "$0")" && pwd)
. "$here/../runtime/expect.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" && cp "$here/sample.cu" . || exit 1
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
project(sample CUDA)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
enable_testing()
add_executable(sample sample.cu)
add_test(NAME order COMMAND sample)
END

recipe=("$here/../../examples/ci/test-cuda.sh" "$prefix" .)
expect 0 'no findings in 1 checked launch' "${recipe[@]}"
# The test itself passes.
echo 'add_test(NAME faults COMMAND sample faults)' >>CMakeLists.txt
expect 1 '^sample.cu:[0-9]+: error: out-of-bounds' "${recipe[@]}"
expect 0 '"uri": "sample.cu"' cat anywarp.sarif

command -v clangd-22 >/dev/null || exit $failed
"$prefix/bin/anywarp" cc --clangd >.clangd
understands() { clangd-22 --check=sample.cu --tweaks= "$@"; }
expect 0 'completed, 0 errors' understands
expect 0 'completed, 0 errors' understands --compile-commands-dir=build-anywarp
echo '__global__ void wrong() { atomicAdd(threadIdx.w, 1); }' >>sample.cu
expect 3 "no member named 'w'" understands
exit $failed
