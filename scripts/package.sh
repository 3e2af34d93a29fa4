#!/usr/bin/env bash
# Packs a finished build as a tarball and, where dpkg is installed, as a .deb. Usage: package.sh BUILD OUTPUT
set -euo pipefail
umask 022
build=$1 output=$2
version=$("$build/bin/anywarp" --version)
version=${version#anywarp }
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$output"

name=anywarp-$version-linux-$(uname -m)
cmake --install "$build" --prefix "$stage/$name" >/dev/null
chmod -R go=rX "$stage/$name"
tar -C "$stage" --owner=0 --group=0 --sort=name -czf "$output/$name.tar.gz" "$name"
echo "$output/$name.tar.gz"

if ! command -v dpkg-shlibdeps >/dev/null; then
  echo "package: without dpkg-dev, the .deb is left out" >&2
  exit
fi

# The prefix is private, so that its libcuda and its nvcc shadow nothing of NVIDIA's.
root=$stage/debian/anywarp
mkdir -p "$root"/{DEBIAN,usr/{bin,lib,share/{doc,bash-completion/completions}}}
mv "$stage/$name" "$root/usr/lib/anywarp"
ln -s ../lib/anywarp/bin/anywarp "$root/usr/bin/"
ln -s ../../lib/anywarp/share/doc/anywarp "$root/usr/share/doc/"
ln -s ../../../lib/anywarp/share/bash-completion/completions/anywarp "$root/usr/share/bash-completion/completions/"

touch "$stage/debian/control"
# Only those who use Fortran or MPI need those programs' libraries.
shopt -s extglob
libraries=$(cd "$stage" && dpkg-shlibdeps -O --warnings=0 --ignore-missing-info \
  debian/anywarp/usr/lib/anywarp/{bin/anywarp,libexec/!(*-fortran|*-mpi),lib/*.so})
architecture=$(dpkg --print-architecture)
cat >"$root/DEBIAN/control" <<END
Package: anywarp
Version: $version
Architecture: $architecture
Section: devel
Priority: optional
Maintainer: The anywarp contributors
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: clang-22, lld-22, llvm-22, ${libraries#shlibs:Depends=}
Recommends: libdnnl2 | libdnnl3, libgloo0
Suggests: flang-22, openmpi-bin, gdb, clangd-22, libomp-22-dev, libvulkan1
Description: open CUDA implementation for CPUs
 Builds and runs unmodified CUDA programs without NVIDIA hardware or software.
END
dpkg-deb --root-owner-group --build "$root" "$output/anywarp_${version}_$architecture.deb" >/dev/null
echo "$output/anywarp_${version}_$architecture.deb"
