# Usage, after `cmake --build build --target anywarp_fuzz`, with build/tests/fuzz/anywarp-fuzz:
#   anywarp-fuzz sweep FIRST END [--keep FOLDER] [--resume]   checks seeds, and keeps the kernels that fail
#   anywarp-fuzz shrink SEED > small.ptx                      removes statements while the failure stays
#   anywarp-fuzz compare small.ptx                            runs one kernel both ways
#   ANYWARP_DEBUG=vector,ir anywarp-fuzz run small.ptx >/dev/null
# The oracle is the CPU's thread mode. ANYWARP_DEVICE, and --mode before the command, choose what meets it.
# ANYWARP_DEBUG reaches both, so ANYWARP_DEBUG=avx2 sweeps that SIMD unit.
# A kernel that once failed goes into regressions/.

add_executable(anywarp_fuzz EXCLUDE_FROM_ALL
  collectives.cpp control.cpp execute.cpp expressions.cpp generator.cpp main.cpp memory.cpp shrink.cpp)
set_target_properties(anywarp_fuzz PROPERTIES OUTPUT_NAME anywarp-fuzz)
target_link_libraries(anywarp_fuzz PRIVATE anywarp_support anywarp_cuda CLI11::CLI11)
# Its time goes into the kernel compiler, so optimising it would only slow the build.
target_compile_options(anywarp_fuzz PRIVATE -O0)
add_dependencies(anywarp_tests anywarp_fuzz)

anywarp_cuda_test(fuzz.sample DEBUG verify COMMAND anywarp_fuzz sweep 0 40 --keep failures)
anywarp_cuda_test(fuzz.sample.narrow DEBUG verify COMMAND anywarp_fuzz sweep 1000000 1000030 --keep failures-narrow)
foreach(simd IN LISTS ANYWARP_OLDER_SIMD)
  anywarp_cuda_test(fuzz.sample.${simd} DEBUG ${simd} COMMAND anywarp_fuzz sweep 40 52 --keep failures-${simd})
endforeach()

# vulkan_sample(NAME FIRST END MODE WARP [as for anywarp_vulkan_test])
function(vulkan_sample name first end mode warp)
  anywarp_vulkan_test(vulkan.fuzz.${name} ${ARGN}
    COMMAND $<TARGET_FILE:anywarp_fuzz> --mode ${mode} --warp ${warp} sweep ${first} ${end} --keep failures-${name})
endfunction()
vulkan_sample(subgroup4 100 106 automatic 32 SUBGROUP 4)
vulkan_sample(subgroup8 106 118 automatic 32)
vulkan_sample(subgroup16 118 124 automatic 32 SUBGROUP 16 WORDS no-views,shared=16384)
vulkan_sample(threads 124 130 threads 32)
# A narrow warp takes the paths that a warp of 32 takes on a GPU's subgroups of 32 and of 64.
vulkan_sample(warp_per_subgroup 130 142 automatic 8)
vulkan_sample(two_warps_per_subgroup 142 154 automatic 8 SUBGROUP 16)

file(GLOB regressions CONFIGURE_DEPENDS regressions/*.ptx)
foreach(kernel IN LISTS regressions)
  cmake_path(GET kernel STEM name)
  anywarp_cuda_test(fuzz.${name} DEBUG verify COMMAND anywarp_fuzz compare ${kernel})
endforeach()
