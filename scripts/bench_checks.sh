#!/usr/bin/env bash
# Times the benchmark's kernels plainly and under `anywarp check`, and prints how many times longer the checks take.
# Usage: bench_checks.sh BUILD_FOLDER [NAME_PART...]
set -euo pipefail
build=$1
bench=("$build/bench/anywarp-bench" --no-peers --no-check --seconds 0.1 --json)
mapfile -t kernels < <("${bench[0]}" --list "${@:2}" | grep -vx 'warm_start\|launch')
{
  "${bench[@]}" "${kernels[@]}"
  "$build/bin/anywarp" check --only memory -- "${bench[@]}" "${kernels[@]}"
  "$build/bin/anywarp" check -- "${bench[@]}" "${kernels[@]}" 2> >(grep -v "thread mode" >&2)
} | jq -rs '
  def tenths: . * 10 | round / 10;
  def mean: map(log) | add / length | exp;
  [map(.kernels) | transpose[] | map(.best_ms.anywarp) as [$plain, $memory, $all] | [.[0].name, $plain, $memory / $plain, $all / $plain]]
  | ["kernel", "ms", "memory", "all"],
    (.[] | [.[0]] + (.[1:] | map(tenths))),
    ["geometric mean", "", (map(.[2]) | mean | tenths), (map(.[3]) | mean | tenths)]
  | @tsv' | awk -F '\t' '{ printf "%-24s %8s %8s %8s\n", $1, $2, $3, $4 }'
