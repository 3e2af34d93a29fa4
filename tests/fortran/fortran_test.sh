#!/usr/bin/env bash
# usage: fortran_test.sh ANYWARP PART
set -u
anywarp=$1 here=$(cd "$(dirname "$0")" && pwd)
. "$here/../runtime/expect.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/a é" && cd "$work/a é" || exit 1

missing() { expect 1 'install flang-22' "$anywarp" fc "$here/programs/saxpy.cuf"; }

# Each file uses the others' device code.
linking() {
  cat >data.f90 <<'END'
module data
  real, parameter :: table(3) = [10, 20, 30]
  real, allocatable, device :: values(:)
  real, constant :: scale
contains
  attributes(device) real function scaled(x)
    real, value :: x
    scaled = scale * x
  end function
end module
END
  cat >parts.cu <<'END'
extern "C" __device__ float halve(float x) { return x / 2; }
extern "C" __global__ void add(float* values, float amount) { values[threadIdx.x] += amount; }
extern "C" __global__ void negate(float* values);
extern "C" void launch_negate(float* values) { negate<<<1, 3>>>(values); }
END
  { printf '\xef\xbb\xbf' && sed 's/$/\r/'; } >'main ü.CUF' <<'END'
module kernels
  use data
  interface
    attributes(device) real function halve(x) bind(c)
      real, value :: x
    end function
    attributes(global) subroutine add(values, amount) bind(c)
      real :: values(*)
      real, value :: amount
    end subroutine
    subroutine launch_negate(values) bind(c)
      real, device :: values(*)
    end subroutine
  end interface
contains
  attributes(global) subroutine start()
    values(threadIdx%x) = halve(scaled(table(threadIdx%x)))
  end subroutine
  attributes(global) subroutine negate(x) bind(c)
    real :: x(*)
    x(threadIdx%x) = -x(threadIdx%x)
  end subroutine
end module
use kernels
real :: found(3)
allocate (values(3))
scale = FACTOR
call start<<<1, 3>>>()
call add<<<1, 2>>>(values, 1.0)
call launch_negate(values)
found = values
print '(3i4)', nint(found)
end
END
  mkdir modules
  "$anywarp" fc -cuda -gpu=cc80 -c data.f90 -module modules && "$anywarp" cc -rdc=true -c parts.cu &&
    "$anywarp" fc -I modules -DFACTOR=4 'main ü.CUF' data.o parts.o -o program || failed=1
  expect 0 '^ -21 -41 -60$' ./program
  expect 1 "uses 'halve', which no linked file defines" "$anywarp" fc -I modules -DFACTOR=4 'main ü.CUF' data.o
  "$anywarp" fc -ptx "$here/../../examples/fortran/jacobi.cuf"
  expect 0 'entry _QMplatePrelax' cat jacobi.ptx
}

checking() {
  cat >overrun.cuf <<'END'
module kernels
contains
  attributes(global) subroutine fill(values)
    real :: values(*)
    values(threadIdx%x + 1) = 1
  end subroutine
end module
use kernels
real, allocatable, device :: values(:)
allocate (values(32))
if (command_argument_count() == 0) call fill<<<1, 32>>>(values)
!$cuf kernel do
do i = 1, 32 + command_argument_count()
  values(i) = i
end do
deallocate (values)
end
END
  "$anywarp" fc overrun.cuf -o overrun
  expect 1 'overrun.cuf:5' "$anywarp" check -- ./overrun
  expect 1 'overrun.cuf:14' "$anywarp" check -- ./overrun in-a-loop
  "$anywarp" fc "$here/../../examples/fortran/jacobi.cuf" -o jacobi
  expect 0 'steps; the middle' "$anywarp" check --only memory,init -- ./jacobi
}

# in_kernel PATTERN STATEMENTS and in_loop PATTERN STATEMENTS put the statements on line 5.
in_kernel() {
  printf '%s\n' 'module m' 'contains' 'attributes(global) subroutine k(a, n)' 'real :: a(9, 9)' "$2" end end >bad.cuf
  expect 1 "bad.cuf:5:.*$1" "$anywarp" fc -c bad.cuf
}
in_loop() {
  printf '%s\n' 'real, device :: a(9); s = 0' '' '!$cuf kernel do' 'do i = 1, 9' "$2" 'end do' 'print *, s' end >bad.cuf
  expect 1 "bad.cuf:5:.*$1" "$anywarp" fc -c bad.cuf
}

refusals() {
  in_kernel 'formatted input or output is not supported' "print '(i3)', n"
  in_kernel 'can print only scalar' 'print *, a'
  in_kernel 'the intrinsic Norm2? is not supported' 'a(1, 1) = norm2(a)'
  in_kernel 'may not be called in device code' 'call k<<<1, 1>>>(a, n)'
  in_kernel 'expected' 'a = = 1'
  in_loop "'s' carries a value between iterations" 's = s + a(i); a(i) = s'
  in_loop "'s' carries a value between iterations" 's = a(i) - s'
  in_loop "the host would not see this value of 's'" 'if (a(i) > 0) s = 1'
  printf '%s\n' 'real, device :: a(9)' 'n = a(1)' end >bad.cuf
  expect 1 'bad.cuf:2: .*cannot also convert' "$anywarp" fc -c bad.cuf
  printf '%s\n' 'character(2), device :: a(9)' end >bad.cuf
  expect 1 'bad.cuf:1: text on the device must be' "$anywarp" fc -c bad.cuf
  expect 1 "no option '-Mbogus'" "$anywarp" fc -Mbogus bad.cuf
  expect 1 "the GPU option 'managed' is not supported" "$anywarp" fc -gpu=cc80,managed bad.cuf
  expect 1 "there is no file 'absent.cuf'" "$anywarp" fc absent.cuf

  cat >gaps.cuf <<'END'
module m
contains
  attributes(global) subroutine k(a)
    real :: a(:)
    a = 0
  end
end
use m
real, device :: a(9)
real :: b(9)
n = command_argument_count()
if (n == 1) b(:n + 1) = a(:n + 2)
call k<<<1, 1>>>(a(::n + 2))
end
END
  "$anywarp" fc gaps.cuf -o gaps 2>/dev/null
  expect 1 'has gaps in its first dimension' ./gaps
  expect 1 'gaps.cuf:12: a transfer failed: its sides differ in size' ./gaps unequal
}

"$2"
exit $failed
