#!/usr/bin/env bash
# Runs our Linpack and hpcc's in turn, on all cores, as 1 rank and as 2. Usage: linpack.sh PREFIX [ORDER]
set -euo pipefail
anywarp=$1/bin/anywarp order=${2:-8192}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# The kernels that anywarp chooses; OpenBLAS itself gives slow ones to a processor that it does not know.
! grep -q avx512dq /proc/cpuinfo || export OPENBLAS_CORETYPE=SkylakeX

printf '%-14s%14s%14s%8s%16s\n' 'ranks, DGEMM' 'ours, GFLOP/s' "hpcc's" speed 'ours over peak'
for ranks in 1 2; do
  start=(mpirun --allow-run-as-root --bind-to none -np "$ranks")
  sed -E "s/^[0-9]+( +Ns)/$order\1/; s/^[0-9]+( +NBs)/256\1/; s/^[0-9]+( +Ps)/1\1/; s/^[0-9]+( +Qs)/$ranks\1/" \
    /usr/share/doc/hpcc/examples/_hpccinf.txt >hpccinf.txt
  rm -f hpccoutf.txt
  OPENBLAS_NUM_THREADS=$(($(nproc) / ranks)) "${start[@]}" hpcc
  grep -q '^Success=1' hpccoutf.txt
  theirs=$(sed -n 's/^HPL_Tflops=//p' hpccoutf.txt)
  for dgemm in openblas default; do
    ANYWARP_DGEMM=$dgemm "${start[@]}" "$anywarp" bench linpack --order "$order" --json |
      jq -r '.figures[] | select(.name == "linpack") | "\(.value / 1e9) \(.efficiencies[0].ratio)"' |
      awk -v row="$ranks $dgemm" -v theirs="$theirs" '{ printf "%-14s%14.1f%14.1f%8.2f%16.2f\n", row, $1, 1e3 * theirs, $1 / theirs / 1e3, $2 }'
  done
done
