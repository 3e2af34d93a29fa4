#!/bin/sh
# The libraries export every function that the headers declare, and nothing of their own or their dependencies.
# Usage: libraries_test.sh PREFIX C_COMPILER
set -eu
prefix=$1 compiler=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

stray=$(nm -D --defined-only -j "$prefix/lib/libcuda.so.1" "$prefix/lib/libcudart.so.13" |
  grep -Ev '^(cu[A-Z]|cuda[A-Z]|__cuda[A-Z]|anywarpDriverExtension_|libcudart\.so\.13$|$)|:$' || true)
[ -z "$stray" ] || { echo "stray exports: $stray"; exit 1; }
needed=$(readelf -d "$prefix/lib/libcuda.so.1" "$prefix/lib/libcudart.so.13" | grep NEEDED |
  grep -Ev '\[(libc|libm|libdl|libpthread|libgcc_s|libcuda|ld-linux.*)\.so' || true)
[ -z "$needed" ] || { echo "dependencies that could clash with the host's: $needed"; exit 1; }

headers="cuda.h cudaProfiler.h cuda_runtime_api.h cuda_profiler_api.h"
{
  for header in $headers; do echo "#include <$header>"; done
  echo 'void (*functions[])(void) = {'
  (cd "$prefix/include" &&
    sed -En 's/^(CUresult|cudaError_t|const char\*) (cu[A-Za-z0-9_]+)\(.*/(void (*)(void))\2,/p' $headers anywarp/*_api.h)
  echo '}; int main(void) { return sizeof functions / sizeof *functions < 200; }'
} > "$work/all.c"
for streams in -DLEGACY_STREAM -DCUDA_API_PER_THREAD_DEFAULT_STREAM; do
  "$compiler" -std=c99 -pedantic -Werror $streams -I"$prefix/include" "$work/all.c" -L"$prefix/lib" -lcuda -lcudart -o "$work/all"
  "$prefix/bin/anywarp" run -- "$work/all"
done
