# Usage, after `cmake --build build --target anywarp_fuzz`, with build/tests/fuzz/anywarp-fuzz:
#   anywarp-fuzz sweep FIRST END [--keep FOLDER] [--resume]   checks seeds, and keeps the kernels that fail
#   anywarp-fuzz shrink SEED > small.ptx                      removes statements while the failure stays
#   anywarp-fuzz compare small.ptx                            runs one kernel in both modes
#   ANYWARP_DEBUG=vector,ir anywarp-fuzz run small.ptx >/dev/null
# ANYWARP_DEBUG reaches both modes, so ANYWARP_DEBUG=avx2 sweeps that SIMD unit.
# A kernel that once failed goes into regressions/.

add_executable(anywarp_fuzz EXCLUDE_FROM_ALL
  collectives.cpp control.cpp execute.cpp expressions.cpp generator.cpp main.cpp memory.cpp shrink.cpp)
set_target_properties(anywarp_fuzz PROPERTIES OUTPUT_NAME anywarp-fuzz)
target_link_libraries(anywarp_fuzz PRIVATE anywarp_support anywarp_cuda CLI11::CLI11)
# Its time goes into the kernel compiler, so optimising it would only slow the build.
target_compile_options(anywarp_fuzz PRIVATE -O0)
add_dependencies(anywarp_tests anywarp_fuzz)

anywarp_cuda_test(fuzz.sample DEBUG verify COMMAND anywarp_fuzz sweep 0 40 --keep failures)
foreach(simd IN LISTS ANYWARP_OLDER_SIMD)
  anywarp_cuda_test(fuzz.sample.${simd} DEBUG ${simd} COMMAND anywarp_fuzz sweep 40 52 --keep failures-${simd})
endforeach()

file(GLOB regressions CONFIGURE_DEPENDS regressions/*.ptx)
foreach(kernel IN LISTS regressions)
  cmake_path(GET kernel STEM name)
  anywarp_cuda_test(fuzz.${name} DEBUG verify COMMAND anywarp_fuzz compare ${kernel})
endforeach()
