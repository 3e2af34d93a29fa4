#!/usr/bin/env bash
# usage: bench_test.sh ANYWARP PART
# Nothing here depends on how fast the machine is.
set -u
anywarp=$1 here=$(cd "$(dirname "$0")" && pwd)
. "$here/../runtime/expect.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit 1
bench=("$anywarp" bench --seconds 0)

# holds FILE CONDITION, where figure(NAME) and near(OTHER) can be used.
holds() {
  jq -e 'def figure($name): .figures[] | select(.name == $name); def near($other): (. / $other - 1 | fabs) < 1e-4; '"$2" "$1" >/dev/null ||
    { echo "in $1, this is false: $2" && failed=1; }
}

on_any_device() {
  expect 0 '^linpack .*order 300; the scaled residual' "${bench[@]}" --order 300 -o run.json
  holds run.json '.format_version == 1 and (.figures | length) == 13 and all(.figures[]; .value > 0 and .sustained <= .value * 1.001 or .unit == "s")'
  holds run.json '[.missing[].name] == ["all-reduce"]'
}

figures() {
  on_any_device
  holds run.json '[figure("fp32-vector").value / figure("fp64-vector").value, .ratios[1].value] as [$a, $b] | $a | near($b)'
  ANYWARP_CPU_DEVICES=2 expect 0 'per card, if its idle devices' "${bench[@]}" linpack all-reduce -o 'a é.json' \
    --data-sheet fp64-vector=2T,fp64-matrix=4e12 --watts 50
  holds 'a é.json' '[.figures[].name] == ["fp64-vector", "fp64-matrix", "all-reduce-latency", "all-reduce", "linpack"]'
  holds 'a é.json' 'figure("linpack") | .value as $value | (.per_card | near(2 * $value)) and (.power.flops_per_watt | near($value / 50)) and
    (.efficiencies[1] | .denominator == "data-sheet dense FP64 vector peak" and (.ratio | near($value / 1e12))) and
    (.efficiencies[0] | .source == "measured" and (.ratio * .peak | near($value)))'
  expect 0 'of the data-sheet sparse FP16 matrix peak, 250 TFLOP/s' "${bench[@]}" fp16 --data-sheet fp16-matrix-sparse=1P --devices-per-card 4
  "${bench[@]}" launch --json >printed.json
  holds printed.json '[.figures[].unit] == ["s", "s"]'
}

ranks() {
  command -v mpirun >/dev/null || { echo "skipped: mpirun is not installed" && exit 77; }
  local ranks order
  for ranks in 2:333 3:640 4:100; do
    order=${ranks#*:} ranks=${ranks%:*}
    expect 0 "$ranks ranks on $ranks devices, 1 card, 1 host" mpirun --allow-run-as-root --oversubscribe -np "$ranks" \
      "${bench[@]}" linpack all-reduce --order "$order" -o run.json
    holds run.json "figure(\"linpack\") | .size == $order and (.value as \$all | .per_device * $ranks | near(\$all))"
  done
}

# The counter is rewritten at no fixed rate, so it is only seen to count.
power() {
  mkdir card other zone
  echo 120000000 >card/power1_average
  echo 30000000 >other/power1_input
  expect 0 'per watt, at 150 W from hwmon' "$anywarp" bench fp32 --sensor card --sensor other -o run.json
  holds run.json 'figure("fp32-vector") | .sustained as $rate | .power.flops_per_watt | near($rate / 150)'
  echo 0 | tee zone/energy_uj >card/power1_average
  echo 10000000 >zone/max_energy_range_uj
  expect 0 'no figure per watt' "$anywarp" bench fp32 --seconds 0.3 --sensor card
  for ((joules = 0; ; joules = (joules + 1) % 10)); do
    echo ${joules}000000 >zone/next && mv zone/next zone/energy_uj || break
    sleep 0.05
  done &
  expect 0 'per watt, at [0-9.]+ W from RAPL' "$anywarp" bench fp32 --sensor zone
  kill $!
}

mistakes() {
  expect 2 'linpak not in' "${bench[@]}" linpak
  expect 1 "no peak 'fp64'; it has fp16-matrix," "${bench[@]}" --data-sheet fp64=1T
  local entry
  for entry in memory memory=fast memory=-1 memory=3TB; do expect 1 'needs a positive number' "${bench[@]}" --data-sheet $entry; done
  expect 1 'cannot read energy_uj.* in absent' "${bench[@]}" --sensor absent
  expect 1 'cannot write absent/run.json' "${bench[@]}" -o absent/run.json
  expect 1 'does not fit' "${bench[@]}" linpack --order 10000000
  expect 1 'true has measured nothing' "${bench[@]}" --program true
  expect 1 'cannot.* absent.json' "$anywarp" bench --compare absent.json
  echo '{"format_version": 1, "ranks": 2}' >short.json
  expect 1 'short.json is not a run .* not found' "$anywarp" bench --compare short.json
  echo '{"format_version": 2}' >later.json
  expect 1 'has format version 2' "$anywarp" bench --compare later.json
}

# version1.json is a saved run, which every later release must open whole.
page() {
  "$anywarp" bench --compare "$here/version1.json" --json >again.json
  jq -e --slurpfile saved "$here/version1.json" 'contains($saved[0])' again.json >/dev/null || failed=1
  local size='(.figures[] | select(.name == "linpack") | .size)'
  { printf '\xef\xbb\xbf' && jq '.ranks *= 2 | .multiprocessors *= 2 | .label = "</script><img src=x>"' "$here/version1.json" | sed 's/$/\r/'; } >strong.json
  jq ".ranks *= 4 | .multiprocessors *= 4 | $size *= 2 | .label = \"\"" "$here/version1.json" >weak.json
  expect 0 '^weak$' "$anywarp" bench --compare "$here/version1.json" strong.json weak.json --html page.html

  show_page page.html
  local text
  for text in '&lt;/script&gt;&lt;img src=x&gt;' '; order 512</figcaption>' '; orders 512, 1024</figcaption>' '>50%</text>' '>25%</text>' \
    '% of the measured dense FP64' 'per watt, from --watts' 'per card'; do
    grep -qF -- "$text" dom || { echo "the page lacks $text" && failed=1; }
  done
}

"$2"
exit $failed
