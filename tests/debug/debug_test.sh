#!/usr/bin/env bash
# Scripted sessions of `anywarp debug`. Usage: debug_test.sh ANYWARP [NVCC]
# With NVCC, that builds the program.
set -u
anywarp=$1 here=$(cd "$(dirname "$0")" && pwd)
command -v gdb >/dev/null || { echo "skipped: gdb is not installed" && exit 77; }
(($# < 2)) || [[ -x $2 ]] || { echo "skipped: nvcc is not installed" && exit 77; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/my é" && cd "$work/my é" && cp "$here/sample.cu" . || exit 1
failed=0

at() { echo "sample.cu:$(grep -n "// $1\$" sample.cu | cut -d: -f1)"; }

# session ARGUMENT COMMAND...
session() {
  local command options=()
  for command in "${@:2}"; do options+=(-ex "$command"); done
  timeout 120 "$anywarp" debug -nx -q -batch "${options[@]}" -- ./sample $1 >log 2>&1
}

# shows PATTERN...: the log has lines with them, in that order.
shows() {
  local pattern rest found
  rest=$(<log)
  for pattern; do
    found=$(grep -nE -m1 -- "$pattern" <<<"$rest") || { printf 'no "%s" where expected in:\n%s\n' "$pattern" "$(<log)" && failed=1 && return; }
    rest=$(tail -n +$((${found%%:*} + 1)) <<<"$rest")
  done
}

# Thread 3 of block 1 has index 11. Each element of the tile is 3 times its thread's index, plus 6.
check_values() {
  session '' "cuda break $(at after_barrier) block 1,0,0 thread 3,0,0" run 'print index' 'print tile[5]' 'print squares' 'print scale' \
    'print threadIdx' 'print blockDim.x' 'print halves[2]' 'print bias' 'print (int)settings::mode' next 'print opposite' continue
  shows '^\[CUDA block \(1,0,0\), thread \(3,0,0\)\]' '= 11$' '= 45$' '= \{11, 12, 15\}' '= \{factor = 3, offsets = \{0.5, 1.5\}\}' \
    '= \{x = 3, y = 0, z = 0\}' '= 8$' '= 5$' '= \{5, 6\}' '= 1$' '// last' '= 42$' '^result -27'
}

if (($# > 1)); then
  "$2" -G -arch=sm_80 -cudart shared sample.cu -o sample || exit 1
  check_values
  exit $failed
fi

"$anywarp" cc -G sample.cu -o sample || exit 1
check_values

# A plain breakpoint does not stop on the host while its kernel has yet to be loaded.
session '' "break $(at first)" "break $(at on_host)" run continue
shows 'Breakpoint 2, main' 'hit Breakpoint 1, reverse'
session '' "break $(at in_loop) if threadIdx.x == 2 && blockIdx.x == 2" run continue 'print square' 'print index' delete \
  "cuda break $(at call) if index == 20" continue step 'print value' 'print scale.offsets[1]' backtrace up 'print squares[2]'
shows '= 1$' '= 18$' 'thread \(4,0,0\)' '// in_callee' '= 20$' '= 1.5$' '^#0 +apply' '^#1 .* reverse' '= 24$'
session '' "cuda break $(at in_inlined) thread 1" run 'print number' 'print threadIdx.x' backtrace
shows '= 24$' '= 1$' '^#0 +negate' '^#1 .*reverse'

# Stepping over a barrier stays with the thread, and so does stepping one that waits there.
session '' "cuda break $(at barrier) block 2 thread 3" run delete 'cuda threads' next cuda 'cuda thread 1' 'cuda thread 6' 'print index' next next \
  'print opposite' cuda 'cuda break x block'
shows "\(0,0,0\) to \(2,0,0\) +waiting in reverse at $(at barrier)" "^\* \(3,0,0\) +in reverse at $(at barrier)" \
  '\(4,0,0\) to \(7,0,0\) +at the start of reverse' '// after_barrier' 'thread \(3,0,0\)' 'Thread \(1,0,0\) has exited' '= 22$' '// last' '= 57$' \
  'block \(2,0,0\), thread \(6,0,0\)' '^Usage: cuda break'

session assert run 'print own' continue
shows 'Assertion' 'thread \(2,0,0\)' '// assertion' '= 20$' 'status cudaErrorAssert'
session fault run 'print own' continue
shows SIGSEGV '// fault' 'thread \(2,0,0\)' '= 20$' 'status cudaErrorIllegalAddress'

# What an editor says to the program that its launch configuration names.
coproc timeout 120 "${anywarp%/*}/anywarp-gdb" --interpreter=mi -nx
say() {
  echo "$1" >&"${COPROC[1]}"
  while read -r line <&"${COPROC[0]}"; do
    echo "$line"
    [[ $line != ${2:-^}* ]] || break
  done
}
{
  say '-file-exec-and-symbols ./sample'
  say "-break-insert -f -c \"blockIdx.x == 1 && threadIdx.x == 3\" $(at after_barrier)"
  say -exec-run '*stopped'
  say '-stack-list-variables --all-values'
  say -thread-info
  say -exec-next '*stopped'
  say '-data-evaluate-expression opposite'
  say -gdb-exit
} >log
shows 'breakpoint-hit.*func="reverse"' 'name="index",value="11"' 'name="cuda\(7,0,0\)"' 'end-stepping-range' 'done,value="42"'

# Variables outlast device linking.
printf 'static __device__ int own(int x) { return x; }\n__device__ int other(int y) { return own(y); }\n' >other.cu
"$anywarp" cc -G -rdc=true other.cu sample.cu -o sample || exit 1
check_values

ANYWARP_GDB=/none "$anywarp" debug -- ./sample >log 2>&1
shows 'cannot run /none' 'needs gdb'
exit $failed
