#!/usr/bin/env bash
# Usage: inspect_test.sh ANYWARP [NVCC]. With NVIDIA's compiler, it checks that compiler's programs instead.
set -u
anywarp=$1 here=$(realpath "$(dirname "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
. "$here/../runtime/expect.sh"

# has JQ_FILTER VALUE ARGUMENT...
has() {
  local got
  got=$("$anywarp" inspect --json "${@:3}" | jq -c "$1")
  [[ $got == "$2" ]] && return
  echo "${*:3}: $1 is $got, not $2"
  failed=1
}

# says STATUS PATTERN ARGUMENT...
says() {
  local output status
  output=$("$anywarp" inspect "${@:3}" 2>&1)
  status=$?
  [[ $status == "$1" && $output =~ $2 ]] && return
  echo "${*:3}: status $status and: $output"
  failed=1
}

if (($# > 1)); then
  [[ -x $2 ]] || { echo "skipped: nvcc is not installed" && exit 77; }
  "$2" -arch=sm_80 -c "$here/inspect_sample.cu" -o nvcc.o
  "$2" -arch=sm_80 nvcc.o -cudart shared -o shared
  "$2" -arch=sm_80 nvcc.o -o static
  has '[.will_run, ([.modules[].kernels[].demangled_name] | sort)]' '[true,["embedded","scale(float*, float)"]]' shared
  has .will_run true static
  strip static
  has '[.problems[].cause]' '["static_runtime"]' static
  "$2" -arch=sm_80 -rdc=true "$here"/../runtime/separate{,_part}.cu -o linked
  has '[.will_run, .modules[].kernels[].demangled_name]' '[true,"compute(int)"]' linked
  "$2" -gencode arch=compute_80,code=sm_80 "$here/../runtime/sum.cu" -o machine_code
  has '[.modules[].problems[].cause]' '["no_ptx"]' machine_code

  # What running them says.
  expect 0 'block 0x0x0' env ANYWARP_DEBUG=kernels ANYWARP_CACHE_DIR=cache \
    sh -c '"$0" precompile linked >/dev/null 2>&1 && "$0" run -- ./linked' "$anywarp"
  strip linked
  expect 1 'stripped.*keep the symbols' "$anywarp" run -- ./linked
  expect 1 'holds no PTX.*-arch=compute_80' "$anywarp" run -- ./machine_code
  exit $failed
fi

ptx=$here/inspect_sample.ptx
kernels='.modules[0].kernels'
has keys_unsorted \
  '["schema_version","anywarp_version","file","file_kind","target","linked_files","will_run","counts","problems","missing","modules"]' "$ptx"
has '[.schema_version, .file_kind, .target, .will_run]' '[1,"ptx","cpu",false]' "$ptx"
has '.modules[0] | del(.file, .kernels)' '{"ptx_version":"8.7","ptx_target":"sm_90","will_run":false,"problems":[]}' "$ptx"
has "${kernels}[0] | del(.lanes)" '{"name":"plain","demangled_name":"plain","block":[8,4,1],"will_run":true,'\
'"compiled":true,"mode":"vector","mode_reason":null,"static_shared_bytes":0,"local_bytes":0,"slow_spots":[],"gpu":null,"problems":[],'\
'"missing":{"device_functions":[],"instructions":[]}}' "$ptx"
has "${kernels}[1] | [.block, .mode, .lanes, (.mode_reason | type)]" '[[64,1,1],"thread",1,"string"]' "$ptx"
has "${kernels}[2:] | map([.mode, .problems[].cause])" '[[null,"unsupported"],[null,"over_limit"]]' "$ptx"
has .missing '{"libraries":[],"host_functions":[],"device_functions":["elsewhere"],'\
'"instructions":["setmaxnreg.inc.sync.aligned.u32","wgmma.fence.sync.aligned"]}' "$ptx"
has "${kernels}[:2] | map([.block, .problems[].cause])" '[[[8,4,1]],[[16,16,1],"over_limit"]]' --block 16x16 "$ptx"
"$anywarp" cc -ptx -lineinfo "$here/slow_sample.cu" -o slow.ptx
has "${kernels}[0].slow_spots | map(select(.file | endswith(\"slow_sample.cu\")) | [.line, .cause, .loop_depth]) | sort" \
  '[[5,"divergent_branch",0],[5,"divergent_loop",1],[6,"gather",1],[8,"scatter",0],[9,"divergent_branch",0],[10,"atomic",0]]' slow.ptx
says 0 'slow at [^:]*slow_sample.cu:6, in a loop: neighbouring threads read unrelated' slow.ptx
says 0 'locks.*thread mode: .*wgmma.fence.*2 of 4. It will not run' "$ptx"

printf '.version 8.0\n.target sm_80\n.address_size 64\n.entry k() { ret; }\n.func f() { frob; }\n' >bad.ptx
has '.modules[0] | [.problems[].cause, .kernels]' '["invalid",[]]' bad.ptx
printf '.version 8.0\n.target sm_80\n.address_size 64\n.const .b8 table[65537];\n' >large.ptx
has '[.modules[].problems[].cause]' '["over_limit"]' large.ptx

"$anywarp" cc -c -Xcompiler -fPIC "$here/inspect_sample.cu" -o 'whole é.o'
"$anywarp" cc -c -Xcompiler -fPIC -DWITH_GRAPHICS "$here/inspect_sample.cu" -o graphics.o
"$anywarp" cc 'whole é.o' -o program
"$anywarp" cc -lib 'whole é.o' -o whole.a
"$anywarp" cc -shared 'whole é.o' -o whole.so
for pair in program:program 'object:whole é.o' static_library:whole.a shared_library:whole.so; do
  has '[.file_kind, .will_run, ([.modules[].kernels[].demangled_name] | sort)]' \
    "[\"${pair%%:*}\",true,[\"embedded\",\"scale(float*, float)\"]]" "${pair#*:}"
done
has '[.will_run, .problems[].cause, .missing.host_functions]' '[false,"missing_function",["cudaD3D9GetDevice"]]' graphics.o
LC_ALL=C sed 's/libcudart\.so\.13/libcudart.so.10/' program >older
has '[.problems[].cause, .missing.libraries]' '["missing_library",["libcudart.so.10"]]' older
has '[.will_run, .modules]' '[true,[]]' /bin/sh

mkdir lib && mv whole.so lib
echo 'int main() {}' >host.cpp
"$anywarp" cc host.cpp -Llib -Xlinker -l:whole.so -Xlinker '-rpath=$ORIGIN/lib' -o host
has '[.will_run, (.linked_files, [.modules[].file] | unique | map(sub(".*/lib/"; ""))), .counts.vector_mode]' \
  '[true,["whole.so"],["whole.so"],2]' host

{
  printf '.version 8.0\n.target sm_90\n.address_size 64\n.entry last() { wgmma.fence.sync.aligned; }\n'
  printf '.entry k%d() { ret; }\n' {1..40}
} >many.ptx
has '[.counts[], .missing.instructions[]]' '[41,1,0,0,40,"wgmma.fence.sync.aligned"]' many.ptx
has '[.counts[]]' '[41,1,2,0,38]' --sample 2 many.ptx
says 0 'last.*40 were only read.*will not run in full' many.ptx

"$anywarp" cc -fatbin "$here/inspect_sample.cu" -o sample.fatbin
has '[.file_kind, .will_run]' '["fatbin",true]' sample.fatbin
head -c 100 sample.fatbin >cut.fatbin
has '.modules[] | [.ptx_version, .problems[].cause]' '[null,"invalid"]' cut.fatbin
{ head -c 16 sample.fatbin && printf '\2' && tail -c +18 sample.fatbin; } >machine_code.fatbin
has '[.modules[].problems[].cause]' '["no_ptx"]' machine_code.fatbin

head -c 3000 program >cut
echo hello >text
says 1 'cannot inspect cut: .*cut short' cut
says 1 'cannot inspect text: it is not a program' text
says 1 'absent.*No such file' absent
VK_ICD_FILENAMES=/dev/null says 1 'no Vulkan driver' --target vulkan program
says 1 "'64x64', not a shape" --block 64x64 program
says 2 FILE
exit $failed
