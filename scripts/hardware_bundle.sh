#!/usr/bin/env bash
# Packs the conformance suite and the benchmark for a machine with a GPU, which needs no LLVM or compiler.
# Usage: hardware_bundle.sh BUILD [--cudart NVIDIAS_LIBCUDART]
set -euo pipefail
build=$1 name=anywarp-hardware
limit=50000000
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
root=$stage/$name
mkdir -p "$root"/{bin,lib,libexec,bench,tests}

cp "$build/bin/anywarp" "$root/bin"
cp -L "$build"/lib/lib{cuda.so.1,cudart.so.13,cublas{,Lt}.so.13,cudnn.so.9,curand.so.10,cu{fft,solver,sparse}.so.12} \
  "$build"/lib/anywarp/libanywarp_openblas.so "$root/lib"
cp "$build/libexec/anywarp-compiler" "$root/libexec"
cp "$build"/bench/{anywarp-bench,*.ptx,*.spv} "$root/bench"
# The benchmark links OpenCL's loader for its CPU peers.
ldd "$build/bench/anywarp-bench" | sed -n 's/.*lib\(OpenCL\|g\?omp\).* => \(.*\) (0x.*/\2/p' | xargs -d '\n' cp -Lt "$root/lib"
find tests/conformance -name '*.cu' -printf '%P\n' | while read -r source; do
  program=${source%.cu}
  cp "$build/tests/conformance/${program//\//_}" "$root/tests"
done
strip "$root"/{bin,lib,libexec,tests}/* "$root/bench/anywarp-bench"
install -Dst "$root/lib/anywarp" "$build"/lib/anywarp/pocketfft*.so

cp tests/conformance/run_cases.sh LICENSE "$root"
for kind in vulkan amd; do cp "tests/$kind/refusals.txt" "$root/$kind-refusals.txt"; done
cp scripts/hardware_run.sh "$root/run"
git describe --always --dirty >"$root/commit" 2>/dev/null || echo unknown >"$root/commit"
find tests/conformance -name recorded.tsv -exec cp {} "$root" \;
if [[ ${2:-} == --cudart ]]; then
  install -D "${3:?--cudart needs a file}" "$root/native/libcudart.so.13"
elif (($# > 1)); then
  echo "hardware: the only option is --cudart FILE" >&2
  exit 2
fi

mkdir -p "$build/packages"
bundle=$build/packages/$name.tar.xz
tar -C "$stage" --owner=0 --group=0 --sort=name -I 'xz -T0 -3' -cf "$bundle" "$name"
bytes=$(stat -c %s "$bundle")
echo "$bundle has $((bytes / 1000000)) MB. On the other machine: tar xf $name.tar.xz && $name/run"
((bytes < limit)) || { echo "hardware: that is over the limit of $((limit / 1000000)) MB" >&2 && exit 1; }
