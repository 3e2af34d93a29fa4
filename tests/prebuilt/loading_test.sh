#!/bin/sh
# `anywarp run` wins over a program's own CUDA libraries, however it finds them. Those here are impostors.
# Usage: loading_test.sh PREFIX C_COMPILER
set -u
prefix=$1 cc=$2 here=$(realpath "$(dirname "$0")")
. "$here/../runtime/expect.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
run() { "$prefix/bin/anywarp" run -- "$@"; }

cat >impostor.c <<'END'
#ifdef STATIC
#pragma GCC visibility push(hidden)
void* __cudaRegisterFatBinary(void* fatbin) { return fatbin; }
#endif
#ifdef MARKER
int MARKER(void) { return 1; }
#endif
int cudaRuntimeGetVersion(int* version) { return *version = 1; }
END
# The constructor shows that a library is ready before its own code runs.
cat >client.c <<'END'
#include <stdio.h>
int cudaRuntimeGetVersion(int* version);
__attribute__((constructor)) static void show(void) {
  int version;
  cudaRuntimeGetVersion(&version);
  printf("%d\n", version / 1000);
}
int main(void) { return 0; }
END
cat >opener.c <<'END'
#include <dlfcn.h>
#include <stdio.h>
int main(int count, char** arguments) {
  void* library = dlopen(arguments[1], RTLD_NOW);
  int version;
  if (!library) return puts(dlerror()), 1;
  if (count < 3) return 0;
  ((int (*)(int*))dlsym(library, arguments[2]))(&version);
  printf("%d\n", version / 1000);
}
END
mkdir own
rpath='-Wl,--disable-new-dtags,-rpath,$ORIGIN/own:$ORIGIN'
"$cc" opener.c "$rpath" -ldl -o opener
for major in 12 13; do
  soname=libcudart.so.$major
  echo "$soname { global: *; };" >versions
  "$cc" -shared -fPIC impostor.c -Wl,-soname,$soname,--version-script,versions -o own/$soname.4.5
  ln -s $soname.4.5 own/$soname
  "$cc" client.c own/$soname "$rpath" -o client$major
  "$cc" -shared -fPIC client.c own/$soname "$rpath" -o own/plugin$major.so
  expect 0 '^0$' ./client$major
  expect 0 "^$major\$" run ./client$major
  expect 0 "^$major\$" run sh -c "cd / && '$work/client$major'"
  expect 0 "^$major\$" run ./opener plugin$major.so
  ln -sf $soname own/libcudart.so
  for name in $soname "$work/own/$soname" own/$soname.4.5 own/libcudart.so; do
    expect 0 "^$major\$" run ./opener "$name" cudaRuntimeGetVersion
  done
done
expect 1 'libcudart.so.1: cannot open' run ./opener libcudart.so.1

"$cc" -Wall -Werror "$here/cuda12.c" "$prefix/lib/libcudart.so.12" "$prefix/lib/libcuda.so.1" -o cuda12
run ./cuda12 || failed=1

mkdir 'a b:é'
cp -r "$prefix/bin" "$prefix/lib" 'a b:é'
expect 0 '^13$' env XDG_RUNTIME_DIR="$work" 'a b:é/bin/anywarp' run -- ./client13

[ "$(uname -m)" = x86_64 ] || exit $failed
"$cc" -O2 -DSTATIC impostor.c client.c -o static13
"$cc" -O2 -DSTATIC impostor.c client.c -no-pie -o fixed13
"$cc" -O2 -DSTATIC -DMARKER=cudaGetDeviceProperties_v2 impostor.c client.c -shared -fPIC -o static12.so
"$cc" -O2 -DSTATIC -DMARKER=cudaSetDoubleForDevice impostor.c client.c -o static11
expect 0 '^0$' ./static13
expect 0 '^13$' run ./static13
expect 0 '^13$' run ./fixed13
expect 0 '^12$' run ./opener static12.so
expect 0 'static11: it is older than CUDA 12; build it' run ./static11

# A trampoline has the runtime's names too, and is left alone.
echo 'asm(".text; .type __cudaRegisterFatBinary, @function; __cudaRegisterFatBinary: ret");' >trampoline.c
"$cc" -O2 trampoline.c impostor.c client.c -o trampoline
expect 0 '^0$' run ./trampoline
exit $failed
