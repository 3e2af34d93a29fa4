#!/bin/sh
# The hardware bundle's `run`: the conformance suite and the benchmark on Vulkan and on the AMD device, where each has
# a GPU, and on NVIDIA's own CUDA if it is there. It writes anywarp-report.txt in the current folder, and fails if
# anything failed on anywarp, or there was no device.
# Usage: run [--device vulkan:N|amd:N] [--seconds S] [NAME_PART...]   (names choose test programs and benchmarks)
set -u
root=$(cd "$(dirname "$0")" && pwd)
report=$PWD/anywarp-report.txt
devices="vulkan amd" seconds=0.5
while [ $# -gt 1 ]; do
  case $1 in
    --device) devices=$2 ;;
    --seconds) seconds=$2 ;;
    *) break ;;
  esac
  shift 2
done
names=$(printf '%s\n' "$@")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export ANYWARP_CACHE_DIR="$work/cache" ANYWARP_RECORDING=/dev/null
[ ! -f "$root/recorded.tsv" ] || ANYWARP_RECORDING=$root/recorded.tsv
: >"$report" || exit 2
: >"$work/details"
failed=0 has_run=0

say() { tee -a "$report"; }
heading() { printf '\n== %s\n' "$1" | say; }
on_device() { LD_LIBRARY_PATH=$root/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} "$root/bin/anywarp" run --device "$device" -- "$@"; }

# The system's library of this name, unless it is anywarp's.
nvidias() {
  for file in "$root/native/$1" $(PATH=$PATH:/sbin ldconfig -p | awk -v name="$1" '$1 == name && /64/ { print $NF }') \
    "${CUDA_HOME:-/usr/local/cuda}/lib64/$1"; do
    [ -f "$file" ] && ! grep -q anywarp "$file" && echo "$file" && return
  done
}

device_cases() { on_device timeout 900 "$root/run_cases.sh" --any-device "$root/${device%:*}-refusals.txt" "$1"; }
native_cases() {
  LD_PRELOAD="$work/libcuda.so.1 $work/libcudart.so.13" timeout 900 "$root/run_cases.sh" --any-device /dev/null "$1"
}

# suite FUNCTION
suite() {
  result=0
  : >"$work/counts"
  for program in $(ls "$root/tests" | grep -F "$names"); do
    if ! $1 "$root/tests/$program" >"$work/log" 2>&1; then
      result=1
      { printf '\n-- %s %s\n' "${device:-native}" "$program" && tail -n 200 "$work/log"; } >>"$work/details"
    fi
    { grep '^cases of ' "$work/log" || echo "cases of $program: 0 passed, 0 cannot, 0 not-yet, 1 failed (no end)"; } |
      tee -a "$work/counts" | say
    grep '^PROBLEM' "$work/log" | say
  done
  awk '{ p += $4; r += $6 + $8; f += $10 } END { printf "in all: %d passed, %d refused, %d failed\n", p, r, f }' \
    "$work/counts" | say
  return $result
}

heading "anywarp $(cat "$root/commit"), $(uname -srm), $(date -u +%F)"
"$root/bin/anywarp" devices 2>&1 | say
driver=$(nvidias libcuda.so.1) runtime=$(nvidias libcudart.so.13)
# LD_PRELOAD cannot hold a path with a space.
for library in "$driver" "$runtime"; do [ -z "$library" ] || ln -s "$library" "$work"; done

for device in $devices; do
  heading "Conformance on $device"
  if ! reason=$(on_device true 2>&1); then
    echo "skipped: $reason" | say
    continue
  fi
  has_run=1
  suite device_cases || failed=1
  heading "Benchmark on $device"
  bench() { on_device "$root/bench/anywarp-bench" "$@"; }
  kernels=$(bench --list | grep -v warm_start | grep -F "$names")
  if [ -n "$kernels" ]; then
    { bench --seconds "$seconds" ${driver:+--native "$work/libcuda.so.1"} $kernels 2>&1 || : >"$work/bench-failed"; } | say
    [ ! -e "$work/bench-failed" ] || failed=1
  fi
done
[ $has_run = 1 ] || failed=1
device=

heading "Conformance on native CUDA"
if [ -z "$driver" ]; then
  echo "skipped: NVIDIA's driver is not installed" | say
elif [ -z "$runtime" ]; then
  echo "skipped: NVIDIA's libcudart.so.13 is missing; set CUDA_HOME, or pack it with ./dev hardware --cudart FILE" | say
else
  suite native_cases
fi

if [ -s "$work/details" ]; then
  printf '\n== The output of the programs that failed\n' | cat - "$work/details" >>"$report"
fi
echo "The report is $report"
exit $failed
