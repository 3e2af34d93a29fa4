#!/usr/bin/env bash
# usage: build_system_test.sh PREFIX make|cmake FOLDER
# Builds a copy of a project that knows nothing of anywarp, with the prefix first on PATH, and runs its check.
set -euo pipefail
export PATH=$1/bin:$PATH
unset LD_LIBRARY_PATH CUDA_PATH CUDACXX CUDAToolkit_ROOT
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$3/." "$work"
cd "$work"

if [[ $2 == make ]]; then
  make check
else
  cmake -G Ninja -S . -B build
  cmake --build build --target check
fi
