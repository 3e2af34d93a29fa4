#!/usr/bin/env bash
# usage: python.sh PREFIX PYTHON
# PyTorch, Triton, CuPy and Numba on the CPU; then some training on lavapipe, if that is installed.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export ANYWARP_CACHE_DIR=$1/test-cache PYTHONPATH=$here/../../examples/python PATH=${2%/*}:$PATH
# So that the clients compile again, with this build's tools.
export CUPY_CACHE_DIR=$work/cupy TRITON_CACHE_DIR=$work/triton TORCHINDUCTOR_CACHE_DIR=$work/inductor
export PYTORCH_KERNEL_CACHE_PATH=$work
python=("$1/bin/anywarp" run -- "$2")
pytest=("${python[@]}" -m pytest -q -p no:cacheprovider)

for file in "$here"/python/test_*.py; do "${pytest[@]}" "$file"; done
"${python[@]}" "$here/python/op_db.py" "$work/operators.jsonl" --sample 40
"$here/../../scripts/with_lavapipe.sh" "$1" "${pytest[@]}" "$here/python/test_torch.py" -k losses || (($? == 77))
