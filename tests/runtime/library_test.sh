#!/bin/sh
# A math library exports all that its headers declare and nothing but its API, under each soname's version, and C can
# use its headers. With NVIDIA's headers, it compares every function's type and every constant with ours instead.
# Usage: library_test.sh PREFIX SOURCE_ROOT CXX_COMPILER NAME HEADER [NVIDIA_INCLUDE]
set -eu
prefix=$1 root=$2 compiler=$3 name=$4 header=$5
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
echo "#include <$header>" >include.c
"$compiler" -E -P -I"$prefix/include" -x c include.c >ours.i

if [ $# = 5 ]; then
  "$compiler" -fsyntax-only -std=c99 -pedantic -Werror -I"$prefix/include" -x c include.c
  grep -Eo "\b$name[A-Z][A-Za-z0-9_]+\(" ours.i | tr -d '(' >declared
  [ "$(wc -l <declared)" -gt 20 ]
  for library in "$prefix/lib/lib$name.so".*; do
    soname=${library##*/}
    nm -D --defined-only -j "$library" >symbols
    if grep -Ev "^($name[A-Za-z0-9_]+@@)?$soname\$" symbols; then echo "stray exports of $soname" && exit 1; fi
    if sed 's/@.*//' symbols | grep -vxFf - declared; then echo "declared, but not exported" && exit 1; fi
    if readelf -d "$library" | grep NEEDED | grep -Ev '\[(libc|libm|libdl|libgcc_s|libcuda|libanywarp_openblas|ld-linux.*)\.so'; then
      echo "those could clash with a program's own" && exit 1
    fi
  done
  exit
fi

if ! grep -qs 'define CUDART_VERSION  *13' "$6/cuda_runtime_api.h" || [ ! -f "$6/$header" ]; then
  echo "skipped: NVIDIA's $header for CUDA 13 is not installed"
  exit 77
fi
{
  cat include.c
  cat <<'END'
#include <cstdio>
#include <typeinfo>
#define SHOW(value) printf("%s %lld\n", #value, (long long)(value));
#define ANYWARP_REFUSED(...)
#define ANYWARP_API(function, ...) printf("%s %s\n", #function, typeid(function).name());
int main() {
END
  # The statuses that CUDA 13 has dropped are left out.
  grep -Eio "\b$name[A-Za-z0-9_]+ =" ours.i |
    grep -Ev '^CUFFT_(INCOMPLETE_PARAMETER_LIST|PARSE_ERROR|LICENSE_ERROR)' | sed 's/\(.*\) =/SHOW(\1)/'
  grep -Eo 'cudnnConvolution[A-Za-z]+AlgoPerf_t;' ours.i | sed 's/\(.*\);/SHOW(sizeof(\1)) SHOW(offsetof(\1, mathType))/'
  cat "$root/src/api/$name/${name}_api.def"
  echo '}'
} >facts.cpp
for side in ours theirs; do
  [ $side = ours ] && include=$prefix/include || include=$6
  "$compiler" -std=c++20 -w -I"$include" facts.cpp -o $side
  ./$side >$side.txt
done
diff ours.txt theirs.txt
echo "$(wc -l <ours.txt) facts agree"
[ "$(wc -l <ours.txt)" -gt 50 ]
