#!/usr/bin/env bash
# Builds the conformance suite with NVIDIA's toolkit, runs it on NVIDIA's driver, and records instruction
# results. It uses no part of anywarp. Usage: record_on_nvidia.sh [--build-only] [NAME_PART...]
set -euo pipefail
export suite=$PWD/tests/conformance work=$PWD/build-nvidia NVCC=${NVCC:-nvcc}
recording=tests/conformance/instructions/recorded.tsv

refuse() {
  echo "record: $1" >&2
  exit 1
}

name_of() {
  local name=${1%.cu}
  echo "${name//\//_}"
}

build_program() {
  local name flags
  name=$(name_of "$1")
  read -ra flags < <(sed -n 's|^// flags: ||p' "$suite/$1")
  "$NVCC" -std=c++17 -arch=compute_80 -I"$suite" "$suite/$1" "${flags[@]}" -o "$work/$name" >"$work/$name.log" 2>&1
}
export -f name_of build_program

build_only=
[[ ${1:-} != --build-only ]] || { build_only=yes && shift; }
version=$("$NVCC" --version 2>&1) || refuse "cannot run $NVCC; set NVCC to NVIDIA's nvcc"
[[ $version == *NVIDIA* && $version != *anywarp* ]] || refuse "$NVCC is not NVIDIA's nvcc; set NVCC"
if [[ -z $build_only ]]; then
  gpu=$(nvidia-smi --query-gpu=name,driver_version --format=csv,noheader 2>&1) ||
    refuse "nvidia-smi finds no GPU; --build-only needs none"
fi

mapfile -t sources < <(find "$suite" -name '*.cu' -printf '%P\n' | sort | grep -F "$(printf '%s\n' "${@:-.cu}")")
((${#sources[@]})) || refuse "no program's name has '$*' in it"
rm -rf "$work"
mkdir "$work"
printf '%s\n' "${sources[@]}" | xargs -d '\n' -n 1 -P "$(nproc)" bash -c 'build_program "$1" || true' build

failures=0
for source in "${sources[@]}"; do
  program=$work/$(name_of "$source")
  if [[ ! -x $program ]]; then
    outcome="DOES NOT BUILD"
  elif [[ -n $build_only ]]; then
    outcome=builds
  elif ldd "$program" | awk '/libcuda/ { print $3 }' | xargs -r grep -qs anywarp; then
    refuse "$program would load anywarp's libraries; take them out of LD_LIBRARY_PATH"
  elif ANYWARP_RECORD=$work/results.tsv ANYWARP_RECORDING=/dev/null timeout 600 "$program" >>"$program.log" 2>&1; then
    outcome=passes
  else
    outcome=FAILS
  fi
  [[ $outcome == builds || $outcome == passes ]] || ((++failures))
  printf '%-48s %s\n' "$source" "$outcome"
done
echo "$failures of ${#sources[@]} programs failed; their output is in build-nvidia/*.log"

# New results replace old ones with the same key, and the others stay.
if [[ -s $work/results.tsv ]]; then
  touch $recording
  LC_ALL=C sort -s -u -k1,1 "$work/results.tsv" $recording -o $recording
  printf '%s\n' "$gpu" "$(grep release <<<"$version")" >"${recording%.tsv}.txt"
  echo "recorded $(wc -l <"$work/results.tsv") instructions in $recording"
fi
((failures == 0))
