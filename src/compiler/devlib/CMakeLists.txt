# The operations take and return only 32-bit and 64-bit scalars, so bitcode built for the host suits any target.
set(operation_modules)
foreach(name approximate bits rounding texels)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/operations/${name}.cpp)
  add_custom_command(
    OUTPUT ${name}.bc
    COMMAND ${ANYWARP_LLVM_bindir}/clang++ -std=c++20 -O2 -Wall -Wextra -Werror -fno-exceptions -ffp-contract=off
            -fno-math-errno -fno-vectorize -fno-slp-vectorize -fno-stack-protector -emit-llvm -c ${source}
            -MD -MF ${name}.d -o ${name}.bc
    DEPENDS ${source}
    DEPFILE ${name}.d
    VERBATIM)
  list(APPEND operation_modules ${name}.bc)
endforeach()
add_custom_command(
  OUTPUT operations.bc
  COMMAND ${ANYWARP_LLVM_bindir}/llvm-link ${operation_modules} -o operations.bc
  DEPENDS ${operation_modules}
  VERBATIM)
add_custom_command(
  OUTPUT operations.cpp
  COMMAND ${CMAKE_COMMAND} -DINPUT=operations.bc -DOUTPUT=operations.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/Embed.cmake
  DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/operations.bc Embed.cmake
  VERBATIM)

add_library(anywarp_devlib STATIC link_device_library.cpp ${CMAKE_CURRENT_BINARY_DIR}/operations.cpp)
target_link_libraries(anywarp_devlib PUBLIC anywarp_ir)
