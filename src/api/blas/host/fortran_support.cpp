// The one function of the Fortran runtime that our routines of LAPACK call, which spares a dependency on it.

#include <algorithm>
#include <cstddef>

extern "C" void _gfortran_concat_string(size_t length, char* result, size_t first_length, const char* first,
                                        size_t second_length, const char* second) {
  char* const end = result + length;
  result = std::copy_n(first, std::min(first_length, length), result);
  result = std::copy_n(second, std::min<size_t>(second_length, end - result), result);
  std::fill(result, end, ' ');
}
