#!/usr/bin/env bash
# Usage: profile_test.sh ANYWARP SAMPLE timeline|counts|page
set -u
anywarp=$1 sample=$2 here=$(cd "$(dirname "$0")" && pwd)
. "$here/../runtime/expect.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit 1

# has FILE FILTER EXPECTED
has() {
  local got
  got=$(jq -c "$2" "$1")
  [[ $got == "$3" ]] || { printf '%s\n  gave %s, not %s\n' "$2" "$got" "$3" && failed=1; }
}

timeline() {
  local saxpy='"saxpy(float*, float const*, float, int)"'
  expect 3 ' 3 .* saxpy\(float\*' env ANYWARP_CACHE_DIR=cache "$anywarp" profile -o 'a é.json' --json totals -- "$sample"
  has totals "[.totals[] | select(.name == $saxpy) | [.category, .count]] | sort" '[["compile",1],["kernel",3]]'
  has totals '[.totals[] | select(.category == "transfer") | [.name, .bytes]] | sort' '[["copy host to device",16384],["fill",16384]]'
  has totals '[.totals[] | select(.name == "cudaLaunchKernel") | .count]' '[10]'
  local spans='.traceEvents | map(select(.ph == "X"))'
  has 'a é.json' "$spans | map(select(.cat == \"kernel\" and .name == $saxpy) | .args) | unique" '[{"grid":[4,1,1],"block":[256,1,1]}]'
  has 'a é.json' "$spans | map(select(.cat == \"kernel\") | .tid) | unique | length" 2
  has 'a é.json' "$spans | map(select(.cat == \"range\") | .name) | sort" '["crossing","inner","outer <b>\"é\" & '"'e'"'</b> �"]'
  has 'a é.json' '[.traceEvents[] | select(.ph == "i") | .name]' '["halfway"]'
  # The launches lie in the range that waits for them, and one after the other.
  has 'a é.json' "$spans | map(select(.name == \"inner\"))[0] as \$range | map(select(.cat == \"kernel\" and .name == $saxpy))
    | [\$range.ts, (.[] | .ts, .ts + .dur), \$range.ts + \$range.dur] | map(round) | . == sort" true

  expect 137 'ended before spin' "$anywarp" profile -- "$sample" crash
  has anywarp-trace.json "$spans | map(select(.args.unfinished) | .cat) | sort" '["kernel","range","range"]'
  has anywarp-trace.json "$spans | map(select(.name == \"inner\" or .name == \"cudaMemcpy\")) | length" 2

  expect 0 'made no CUDA call' "$anywarp" profile -- true
  expect 127 'cannot run ./none' "$anywarp" profile -- ./none
  expect 1 'cannot write none/trace' "$anywarp" profile -o none/trace -- touch ran
  [[ ! -e ran ]] || { echo "the program ran with nowhere to write its trace" && failed=1; }
}

# counted KERNEL COMMENT FIELDS EXPECTED; with no comment, for the whole kernel
counted() {
  local line=.
  [[ -z $2 ]] || line=".lines[] | select(.line == $(grep -n "// $2\$" "$here/sample.cu" | cut -d: -f1))"
  has counts ".counts[] | select(.kernel | contains(\"$1\")) | $line | [$3]" "[$4]"
}

counts() {
  expect 3 'sample.cu:[0-9]+  y\[index\] = a' "$anywarp" profile --count --json counts -- "$sample"
  # Three launches of 32 warps, of which the last has 8 of its lanes in bounds.
  counted saxpy saxpy '.flops, .double_flops, .bytes_read, .bytes_written, .sectors, .least_sectors' 6000,0,24000,12000,1125,1125
  counted saxpy bounds '.branches, .divergent_branches' 96,3
  counted saxpy '' '.launches, .distinct_bytes' 3,36000
  counted strides dense '.bytes_read, .sectors, .least_sectors' 1024,32,32
  counted strides sum '.flops, .double_flops' 192,0
  counted strides sparse '.flops, .double_flops, .bytes_written, .sectors, .least_sectors' 64,64,512,64,16
  counted 'transpose<32>' by_rows '.shared_accesses, .bank_conflicts' 32,0
  counted 'transpose<32>' by_columns '.shared_accesses, .bank_conflicts' 32,$((32 * 31))
  counted 'transpose<33>' by_columns '.shared_accesses, .bank_conflicts' 32,0
  counted in_turns turn '.branches, .divergent_branches, .bytes_written, .sectors, .least_sectors' 10,8,256,32,8
  counted tensor_product '' '.flops, .bytes_written' $((2 * 16 * 16 * 16)),1024

  expect 3 'Counts of strides' "$anywarp" profile --count --kernel strides --json counts -- "$sample"
  has counts '[.counts[].kernel]' '["strides(double*, float4 const*)"]'
}

page() {
  expect 3 'report is page.html' "$anywarp" profile --count --html page.html -- "$sample" '<i>"&'
  show_page page.html
  local text
  for text in 'void marked&lt;Tag&amp;&amp;&gt;(float*)' 'operator"" _quoted' 'outer &lt;b&gt;"é" &amp;' "&lt;/script&gt;&lt;img src=x onerror='" \
    '&lt;i&gt;"&amp; – anywarp profile</title>' '<circle' 'FLOP/s</text>' '<canvas id="timeline"' '>kernel</span>' '<h2>NVTX ranges'; do
    grep -qF -- "$text" dom || { echo "the page lacks $text" && failed=1; }
  done
}

"$3"
exit $failed
