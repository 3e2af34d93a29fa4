// What device code needs of Fortran's runtime, and the warp operations that flang's cudadevice lacks. It is
// compiled to bitcode for the host, as the program is, and goes to the device with it.
#include "fortran/runtime/whole_array.h"

#define NVVM(name) asm("llvm.nvvm." name)
#define READ(name, special) [[gnu::const]] unsigned name() NVVM("read.ptx.sreg." special)

namespace registers {

READ(thread_x, "tid.x");
READ(thread_y, "tid.y");
READ(thread_z, "tid.z");
READ(threads_x, "ntid.x");
READ(threads_y, "ntid.y");
READ(threads_z, "ntid.z");
READ(block_x, "ctaid.x");
READ(block_y, "ctaid.y");
READ(block_z, "ctaid.z");
READ(blocks_x, "nctaid.x");
READ(blocks_y, "nctaid.y");
READ(blocks_z, "nctaid.z");

int shuffle_from(unsigned mask, int value, int lane, int bounds) NVVM("shfl.sync.idx.i32");
int shuffle_up(unsigned mask, int value, int lane, int bounds) NVVM("shfl.sync.up.i32");
int shuffle_down(unsigned mask, int value, int lane, int bounds) NVVM("shfl.sync.down.i32");
int shuffle_across(unsigned mask, int value, int lane, int bounds) NVVM("shfl.sync.bfly.i32");
READ(workspace_high, "envreg1");
READ(workspace_low, "envreg2");
void wait_for_block(int barrier) NVVM("barrier.cta.sync.aligned.all");
void wait_for_warp(unsigned mask) NVVM("bar.warp.sync");
void fence() NVVM("membar.gl");
unsigned active_lanes() NVVM("activemask");
unsigned ballot(unsigned mask, bool value) NVVM("vote.ballot.sync");

}  // namespace registers

namespace {

using namespace registers;
using anywarp::fortran::Descriptor;

template <auto kShuffle, typename T>
T shuffle(T value, int lane, int width) {
  struct Words {
    int words[sizeof(T) / 4];
  } parts = __builtin_bit_cast(Words, value);
  for (int& word : parts.words)
    word = kShuffle(~0U, word, lane, (32 - width) << 8 | (kShuffle == shuffle_up ? 0 : 31));
  return __builtin_bit_cast(T, parts);
}

template <typename T>
T modulo(T remainder, T divisor) {
  return remainder != 0 && (remainder < 0) != (divisor < 0) ? remainder + divisor : remainder;
}

// Smith's method, which does not overflow on the way.
template <typename Complex, typename T>
Complex divide(T a, T b, T c, T d) {
  if ((c < 0 ? -c : c) < (d < 0 ? -d : d))
    return Complex{a * (c / d) + b, b * (c / d) - a} / (c * (c / d) + d);
  return Complex{a + b * (d / c), b - a * (d / c)} / (c + d * (d / c));
}

template <typename Complex>
Complex power(Complex base, long exponent) {
  Complex result = 1;
  for (long rest = exponent; rest != 0; rest /= 2, base *= base) {
    if (rest % 2 != 0) result *= base;
  }
  return exponent < 0 ? 1 / result : result;
}

// The first byte, and that after the last.
void find_bounds(const Descriptor& array, const char*& low, const char*& high) {
  low = array.data;
  high = array.data + array.element_bytes;
  for (int axis = 0; axis < array.rank; ++axis)
    (array.dimensions[axis].stride < 0 ? low : high) +=
        (array.dimensions[axis].extent - 1) * array.dimensions[axis].stride;
}

}  // namespace

extern "C" {

long _anywarp_place_in_grid(int axis) {
  return axis == 0   ? block_x() * threads_x() + thread_x()
         : axis == 1 ? block_y() * threads_y() + thread_y()
                     : block_z() * threads_z() + thread_z();
}

long _anywarp_place_in_plane(int axis) {
  return axis == 0 ? _anywarp_place_in_grid(0)
                   : (block_z() * blocks_y() + block_y()) * threads_y() + thread_y();
}

long _anywarp_grid_extent(int axis) {
  return axis == 0   ? blocks_x() * threads_x()
         : axis == 1 ? blocks_y() * threads_y()
                     : blocks_z() * threads_z();
}

char* _anywarp_own_result(char* results, int bytes) {
  return results + bytes * (_anywarp_place_in_grid(0) +
                            _anywarp_grid_extent(0) * (_anywarp_place_in_grid(1) +
                                                       _anywarp_grid_extent(1) * _anywarp_place_in_grid(2)));
}

// Only __shfl counts lanes from 1.
#define SHUFFLE(name, operation, first, suffix, T)               \
  T anywarp_##name##_in_##suffix(T value, int lane, int width) { \
    return shuffle<operation>(value, lane - (first), width);     \
  }                                                              \
  T anywarp_##name##_##suffix(T value, int lane) { return shuffle<operation>(value, lane - (first), 32); }
#define SHUFFLES(...)           \
  SHUFFLE(__VA_ARGS__, i4, int) \
  SHUFFLE(__VA_ARGS__, i8, long) SHUFFLE(__VA_ARGS__, r4, float) SHUFFLE(__VA_ARGS__, r8, double)
SHUFFLES(shfl, shuffle_from, 1)
SHUFFLES(shfl_up, shuffle_up, 0)
SHUFFLES(shfl_down, shuffle_down, 0)
SHUFFLES(shfl_xor, shuffle_across, 0)

// Their hints are for caches, and the strongest of them serves for all.
#define ACCESSES(suffix, T, load, store)                                \
  T __##load##_##suffix(const volatile T* address) { return *address; } \
  void __##store##_##suffix(volatile T* address, T value) { *address = value; }
#define HINTS(...)               \
  ACCESSES(i4, int, __VA_ARGS__) \
  ACCESSES(i8, long, __VA_ARGS__) ACCESSES(r4, float, __VA_ARGS__) ACCESSES(r8, double, __VA_ARGS__)
HINTS(ldca, stwb)
HINTS(ldcg, stcg)
HINTS(ldcs, stcs)
HINTS(ldcv, stwt)

// These have Fortran's names, since their arguments are not C's.
void anywarp_sync_thread_group_(const void* /*group*/) { wait_for_block(0); }
void anywarp_sync_coalesced_group_(const void* /*group*/) { wait_for_warp(~0U); }

// As in cooperative_groups.h: the blocks' shares add up to the word's top bit.
void anywarp_sync_grid_group_(const void* /*group*/) {
  auto* word = reinterpret_cast<unsigned*>(uint64_t{workspace_high()} << 32 | workspace_low()) + 1;
  wait_for_block(0);
  if ((thread_x() | thread_y() | thread_z()) == 0) {
    fence();
    const unsigned share =
        (block_x() | block_y() | block_z()) == 0 ? 0x80000001U - blocks_x() * blocks_y() * blocks_z() : 1;
    const unsigned before = __atomic_fetch_add(word, share, __ATOMIC_RELAXED);
    while ((*static_cast<volatile unsigned*>(word) ^ before) >> 31 == 0) continue;
    fence();
  }
  wait_for_block(0);
}

unsigned anywarp_activemask() { return active_lanes(); }
unsigned anywarp_ballot(int value) { return ballot(active_lanes(), value != 0); }
int anywarp_anythread(int value) { return anywarp_ballot(value) != 0 ? 1 : 0; }
int anywarp_allthreads(int value) { return anywarp_ballot(value == 0 ? 1 : 0) == 0 ? 1 : 0; }

#define FLOATS(T, kind, f, letter)                                                                       \
  T _FortranAModReal##kind(T a, T b, const char*, int) { return __builtin_fmod##f(a, b); }               \
  T _FortranAModuloReal##kind(T a, T b, const char*, int) { return modulo(__builtin_fmod##f(a, b), b); } \
  _Complex T __div##letter##c3(T a, T b, T c, T d) { return divide<_Complex T>(a, b, c, d); }            \
  T cabs##f(_Complex T z) { return __builtin_hypot##f(__real__ z, __imag__ z); }                         \
  _Complex T cexp##f(_Complex T z) {                                                                     \
    return __builtin_complex(__builtin_cos##f(__imag__ z), __builtin_sin##f(__imag__ z)) *               \
           __builtin_exp##f(__real__ z);                                                                 \
  }                                                                                                      \
  _Complex T clog##f(_Complex T z) {                                                                     \
    return {__builtin_log##f(cabs##f(z)), __builtin_atan2##f(__imag__ z, __real__ z)};                   \
  }                                                                                                      \
  _Complex T cpow##f(_Complex T z, _Complex T w) { return z == 0 ? z : cexp##f(w * clog##f(z)); }        \
  _Complex T csin##f(_Complex T z) {                                                                     \
    return {__builtin_sin##f(__real__ z) * __builtin_cosh##f(__imag__ z),                                \
            __builtin_cos##f(__real__ z) * __builtin_sinh##f(__imag__ z)};                               \
  }                                                                                                      \
  _Complex T ccos##f(_Complex T z) {                                                                     \
    return {__builtin_cos##f(__real__ z) * __builtin_cosh##f(__imag__ z),                                \
            -__builtin_sin##f(__real__ z) * __builtin_sinh##f(__imag__ z)};                              \
  }                                                                                                      \
  _Complex T csqrt##f(_Complex T z) {                                                                    \
    const T larger = __builtin_sqrt##f(cabs##f(z) / 2 + __builtin_fabs##f(__real__ z) / 2);              \
    const T smaller = larger == 0 ? 0 : __builtin_fabs##f(__imag__ z) / (2 * larger);                    \
    return {__real__ z < 0 ? smaller : larger,                                                           \
            __builtin_copysign##f(__real__ z < 0 ? larger : smaller, __imag__ z)};                       \
  }
FLOATS(float, 4, f, s)
FLOATS(double, 8, , d)
_Complex float _FortranAcpowi(_Complex float base, int exponent) { return power(base, exponent); }
_Complex double _FortranAzpowi(_Complex double base, int exponent) { return power(base, exponent); }

ANYWARP_WHOLE_ARRAYS(float, )

bool _FortranAIsContiguous(const Descriptor& array) { return array.is_contiguous(); }

// flang leaves this the assignments whose sides may overlap.
void _FortranAAssign(const Descriptor& to, const Descriptor& from, const char* /*file*/, int /*line*/) {
  const size_t count = to.elements(), bytes = to.element_bytes;
  if (to.data == nullptr || bytes != from.element_bytes || (from.rank != 0 && from.elements() != count))
    __builtin_trap();
  const char *to_low = nullptr, *to_high = nullptr, *from_low = nullptr, *from_high = nullptr;
  find_bounds(to, to_low, to_high);
  find_bounds(from, from_low, from_high);
  if (from.rank == 0 || to_high <= from_low || from_high <= to_low) {
    for (size_t index = 0; index < count; ++index) __builtin_memcpy(to.at(index), from.at(index), bytes);
    return;
  }
  // Each byte of the elements goes through the buffer in turn.
  char buffer[512];
  if (count > sizeof buffer) __builtin_trap();
  for (size_t byte = 0; byte < bytes; ++byte) {
    for (size_t index = 0; index < count; ++index) buffer[index] = from.at(index)[byte];
    for (size_t index = 0; index < count; ++index) to.at(index)[byte] = buffer[index];
  }
}

// For a section with gaps, where a procedure wants none.
void _FortranACopyInAssign(Descriptor& packed, const Descriptor& section, const char* file, int line) {
  __builtin_memcpy(&packed, &section, offsetof(Descriptor, dimensions));
  auto stride = static_cast<ptrdiff_t>(section.element_bytes);
  for (int axis = 0; axis < section.rank; stride *= section.dimensions[axis++].extent)
    packed.dimensions[axis] = {1, section.dimensions[axis].extent, stride};
  packed.data = static_cast<char*>(__builtin_malloc(stride));
  _FortranAAssign(packed, section, file, line);
}

void _FortranACopyOutAssign(const Descriptor* section, const Descriptor& packed, const char* file, int line) {
  if (section != nullptr) _FortranAAssign(*section, packed, file, line);
  __builtin_free(packed.data);
}

void _FortranAStopStatement(int /*code*/, bool /*is_error*/, bool /*is_quiet*/) { __builtin_trap(); }
void _FortranAStopStatementText(const char* /*text*/, size_t /*length*/, bool /*is_error*/,
                                bool /*is_quiet*/) {
  __builtin_trap();
}
void _FortranAReportFatalUserError(const char* /*text*/, const char* /*file*/, int /*line*/) {
  __builtin_trap();
}
}
