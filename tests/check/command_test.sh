#!/usr/bin/env bash
# The options and the output of `anywarp check`. Usage: command_test.sh ANYWARP
set -u
anywarp=$1 here=$(cd "$(dirname "$0")" && pwd)
. "$here/../runtime/expect.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/my é" && cd "$work/my é" || exit 1
{ printf '\xef\xbb\xbf' && sed 's/$/\r/' "$here/sample.cu"; } >'a #1.cu'
"$anywarp" cc 'a #1.cu' -o app && "$anywarp" cc -no-lineinfo 'a #1.cu' -o bare || exit 1
line=$(grep -n '// overrun' "$here/sample.cu" | cut -d: -f1)
check() { "$anywarp" check "$@"; }

expect 1 "^a #1.cu:$line: error: out-of-bounds: in void fill<int>\(int\*\), thread \(10,0,0\) of block \(0,0,0\) writes 4 bytes at offset 40 of an allocation of 40 bytes$" check -- ./app faults
expect 1 "^ +$line \| out\[threadIdx.x\] = 1;  // overrun$" check -- ./app faults
# Six threads in each of two launches, in each of two processes.
expect 1 "out-of-bounds at a #1.cu:$line, 24 times" check -- sh -c './app faults; ./app faults'
expect 1 '2 findings in 3 checked launches' check -- ./app faults
expect 1 '1 finding in 2 checked launches' check --kernel 'fill<int>' -- ./app faults
expect 0 'no findings in 0 checked launches' check --kernel other -- ./app faults
expect 0 'no findings' check --only init,sync -- ./app faults
expect 1 '3 findings' check --only memory --only race --leaks -- ./app faults
expect 1 'module.ptx:[0-9]+: error: out-of-bounds' check -- ./bare faults
expect 1 'build with -lineinfo' check -- ./bare faults
expect 1 '^bare \(main\): note: it was allocated here' check -- ./bare faults

expect 7 'exited with status 7' check -- sh -c 'exit 7'
expect 1 'was killed' check -- sh -c './app faults; kill -9 $$'
expect 127 'cannot run ./none' check -- ./none
expect 2 'bounds not in' check --only bounds -- ./app
expect 1 "only on the CPU, and --device is 'vulkan'" check --device vulkan -- ./app
expect 1 'cannot write none/out' check --sarif none/out -- ./app

printf '\xef\xbb\xbf# Known.\r\nout-of-bounds fill  # by its name\r\n\r\n' >one
printf '*\ta*1.cu:%s\n' "$(grep -n '// race' "$here/sample.cu" | cut -d: -f1)" >other
expect 1 '1 finding in 3 checked launches, and 1 suppressed' check --suppress one --sarif out -- ./app faults
expect 0 "^\[\"out-of-bounds\",\"a%20%231.cu\",$line,12,1\]\[\"global-race\",.*,0\]$" jq -jc \
  '.runs[0].results[] | [.ruleId, (.locations[0].physicalLocation | .artifactLocation.uri, .region.startLine), .occurrenceCount, (.suppressions | length)]' out
expect 0 'and 2 suppressed' check --suppress one --suppress other -- ./app faults
printf '\nraces *\n' >wrong
expect 1 "wrong:2: 'races' is no kind" check --suppress wrong -- ./app
echo leak >wrong
expect 1 "wrong:1: .* must follow 'leak'" check --suppress wrong -- ./app

# The order in which warps and blocks take their tickets.
order() { check --seed "$1" -- ./app 2>/dev/null; }
[[ $(order 1) == "$(order 1)" && $(order 1) != "$(order 2)" && $(order 2 | tr ' ' '\n' | sort -n | xargs) == "$(seq 0 31 | xargs)" ]] ||
  { echo "a seed does not decide the order: $(order 1), $(order 1), $(order 2)" && failed=1; }
exit $failed
