# The device math library: LLVM bitcode that `anywarp cc` links into device code.

find_file(ANYWARP_LIBCLC nvptx64--.bc PATHS /usr/lib/clc /usr/share/clc /usr/lib64/clc REQUIRED)
set(tools ${ANYWARP_LLVM_bindir})
file(GLOB headers CONFIGURE_DEPENDS *.h)

# anywarp_bitcode_library(NAME SOURCE...) builds lib/anywarp/NAME.bc, with what it needs of libclc.
function(anywarp_bitcode_library name)
  set(library ${ANYWARP_LIB_DIR}/anywarp/${name}.bc)
  foreach(source IN LISTS ARGN)
    # The optimiser runs once the code is inside a kernel, where constant arguments are known.
    add_custom_command(
      OUTPUT ${source}.bc
      COMMAND ${tools}/clang++ @${CMAKE_CURRENT_SOURCE_DIR}/compile_flags.txt -O2 -Xclang -disable-llvm-passes
              -emit-llvm -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${source}.bc
      DEPENDS ${source} ${headers} compile_flags.txt
      VERBATIM)
    list(APPEND parts ${source}.bc)
  endforeach()
  add_custom_command(
    OUTPUT ${library}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${ANYWARP_LIB_DIR}/anywarp
    COMMAND ${tools}/llvm-link ${parts} -o ${name}.own.bc
    COMMAND ${tools}/llvm-link --suppress-warnings --only-needed --internalize ${name}.own.bc ${ANYWARP_LIBCLC}
            -o ${name}.whole.bc
    COMMAND ${tools}/opt "-passes=function(sroa,simplifycfg),globaldce" ${name}.whole.bc -o ${library}
    DEPENDS ${parts} ${ANYWARP_LIBCLC}
    VERBATIM)
  add_custom_target(anywarp_${name}_bitcode ALL DEPENDS ${library})
  add_dependencies(anywarp_toolchain anywarp_${name}_bitcode)
endfunction()

anywarp_bitcode_library(math
  bessel.cpp error_function.cpp exact.cpp exponential.cpp from_libclc.cpp gamma.cpp logarithm.cpp remainder.cpp
  roots.cpp trigonometric.cpp)
anywarp_bitcode_library(fast_math fast.cpp)

# XLA and libNVVM's clients link this, by NVIDIA's name and place for it.
set(libdevice ${PROJECT_BINARY_DIR}/nvvm/libdevice/libdevice.10.bc)
add_custom_command(
  OUTPUT ${libdevice}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/nvvm/libdevice
  COMMAND ${tools}/clang++ -x cuda -std=c++20 --cuda-device-only -nocudainc -nocudalib --cuda-path=/dev/null
          --no-offload-new-driver --cuda-gpu-arch=sm_70 --cuda-feature=+ptx87 -Qunused-arguments -Wall -Werror
          -O2 -Xclang -disable-llvm-passes -Xclang -no-enable-noundef-analysis -ffp-contract=off -fmath-errno
          -Xclang -mlink-builtin-bitcode -Xclang ${ANYWARP_LIB_DIR}/anywarp/math.bc -isystem ${PROJECT_SOURCE_DIR}/include
          -MD -MF libdevice.d -MT ${libdevice} -emit-llvm -S ${CMAKE_CURRENT_SOURCE_DIR}/libdevice.cu -o libdevice.ll
  # The module that links it has its own flags.
  COMMAND sed /^!llvm.module.flags/d libdevice.ll | ${tools}/llvm-as -o ${libdevice}
  DEPENDS libdevice.cu anywarp_math_bitcode ${ANYWARP_LIB_DIR}/anywarp/math.bc
  DEPFILE libdevice.d
  VERBATIM)
add_custom_target(anywarp_libdevice ALL DEPENDS ${libdevice})
