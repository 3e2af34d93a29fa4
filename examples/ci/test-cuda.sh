#!/bin/sh
# Builds a CMake project's CUDA code with anywarp, and runs its tests under `anywarp check`. It needs no GPU.
# Usage: test-cuda.sh ANYWARP_PREFIX SOURCE_FOLDER [CHECK_OPTION...]
set -eu
prefix=$(cd "$1" && pwd) source=$2
shift 2
cmake -S "$source" -B build-anywarp -DCMAKE_CUDA_COMPILER="$prefix/bin/nvcc"
cmake --build build-anywarp --parallel
"$prefix/bin/anywarp" check --sarif anywarp.sarif "$@" -- ctest --test-dir build-anywarp --output-on-failure --no-tests=error
